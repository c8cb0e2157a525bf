package gate_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
)

func TestWhenThePreferredOptionLosesTheFirstApproverGivesATitle(t *testing.T) {
	w := newWorld(t, 1, func(p *gate.Policy) { p.Quorum = 2 })
	w.edit("Version 0.", "Version 0.\n\n**Options.**\n- (a) Do it. **Recommended.**\n- (b) Leave it.")
	w.pass()
	ref, b := w.card(1).Ref, gate.Args{Options: []string{"b"}}
	request := gate.Request{Kind: gate.Approve, By: approver, Ref: ref, Args: b}
	_, err := w.accept(request)
	if refusal, ok := errors.AsType[*gate.Refusal](err); !ok || refusal.Field != gate.FieldTitle {
		t.Errorf("with no title: %v", err)
	}
	// The preview is drawn all the same, and promises no number.
	preview, err := gate.Preview(w.policy, *w.record(ref.Key), w.stored, request, w.now)
	if err != nil || !strings.Contains(preview, "Leave it.") || strings.Contains(strings.ToUpper(preview), "ADR-") {
		t.Errorf("the preview is %q, %v", preview, err)
	}
	w.act(approver, gate.Approve, 1, gate.Args{Options: b.Options, Title: "Leave it alone"})
	w.act(approver2, gate.Approve, 1, b)
	w.wantOpenPulls(1)
}
