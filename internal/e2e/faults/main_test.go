// Package faults tests that nothing is lost or doubled through crashes and
// outages. The bot's real parts run against the stand-ins inside testing/synctest,
// on a network in memory, so the real time-outs and the default poll apply,
// and an hour passes in a moment. docs/testing.md says what is proved.
package faults

import (
	"flag"
	"runtime/debug"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
)

var (
	fullMatrix = flag.Bool("matrix", false, "run every cell of the crash matrix, not a spread")
	seedCount  = flag.Int("seeds", 12, "how many seeds the simulation runs")
	firstSeed  = flag.Uint64("seed", 1, "the simulation's first seed")
	steps      = flag.Int("steps", 15, "how many moves each seed makes")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // worlds are small, and make much garbage
	routeToNetworks()
	rig.Main(m)
}
