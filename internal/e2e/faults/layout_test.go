package faults

import (
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

// layout is how a repository keeps its proposals.
type layout struct {
	open string // an open proposal's status, as its file has it
}

var oneRegister = layout{open: "**Status:** Open"}

func (l layout) firstFile(*world) string  { return rig.RFCFile }
func (l layout) ledgerFile(*world) string { return rig.ADRFile }
