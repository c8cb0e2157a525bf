package patch_test

import (
	"bytes"
	"flag"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rfcgate/rfcgate/internal/patch"
)

const (
	proposed = "---\nstatus: proposed\n---\n# Use a queue\n\nOrders wait in it.\n"
	accepted = "---\nstatus: accepted\n---\n# 19. Use a queue\n\nOrders wait in it.\n\n**Resolution.** Approved (2026-03-01, approver)\n"
)

func TestAPatchComesOutAndLeavesOtherPeoplesEdits(t *testing.T) {
	p := patch.Between(map[string][]byte{"0000-queue.md": []byte(proposed)}, map[string][]byte{"0019-queue.md": []byte(accepted)}, "0000-queue.md", "0019-queue.md")
	for name, c := range map[string]struct{ from, to, want string }{
		"no edit":          {"", "", proposed},
		"the title":        {"a queue", "two queues", strings.Replace(proposed, "a queue", "two queues", 1)},
		"the line above":   {"wait in it", "are kept", strings.Replace(proposed, "wait in it", "are kept", 1)},
		"a new last line":  {"approver)\n", "approver)\n\nRefunds too.\n", proposed + "\nRefunds too.\n"},
		"the patch's text": {"approver)", "approver2)", ""},
		"a copy of it":     {"# 19.", "status: accepted\n# 19.", ""},
	} {
		files, ok := p.TakeOut(map[string][]byte{"0019-queue.md": []byte(strings.Replace(accepted, c.from, c.to, 1))})
		if got := string(files["0000-queue.md"]); got != c.want || ok != (c.want != "") || len(files) > 1 {
			t.Errorf("%s: got %q, %v", name, files, ok)
		}
	}
}

func TestAnAddedFileGoesOnlyIfNobodyHasEditedIt(t *testing.T) {
	p := patch.Between(nil, map[string][]byte{"adr.md": []byte(accepted)}, "", "")
	if files, ok := p.TakeOut(map[string][]byte{"adr.md": []byte(accepted)}); !ok || len(files) > 0 {
		t.Errorf("as written: %q, %v", files, ok)
	}
	if files, ok := p.TakeOut(map[string][]byte{"adr.md": []byte(accepted + "More.\n")}); ok {
		t.Errorf("edited: %q", files)
	}
}

func TestTakingOutAPatchGivesBackTheBytes(t *testing.T) {
	_ = flag.Set("rapid.seed", "1")
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b ", "é", " ", "\n", "\n", "\r\n", "a b\n"}), 0, 30),
		func(parts []string) map[string][]byte { return map[string][]byte{"f": []byte(strings.Join(parts, ""))} })
	rapid.Check(t, func(t *rapid.T) {
		before, after := text.Draw(t, "before"), text.Draw(t, "after")
		p := patch.Between(before, after, "", "")
		if got, ok := p.TakeOut(after); len(p) > 0 && (!ok || !maps.EqualFunc(got, before, bytes.Equal)) {
			t.Fatalf("got %q, %v from %q", got, ok, p)
		}
		if _, ok := p.TakeOut(before); ok {
			t.Fatalf("%q is found where it was never applied", p)
		}
	})
}
