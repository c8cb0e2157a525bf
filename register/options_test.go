package register_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

// lettersOf gives the letters, with + after a preferred one and - after a rejected one.
func lettersOf(rfc register.RFC) string {
	var b strings.Builder
	for _, o := range rfc.Options() {
		b.WriteString(o.Letter)
		if o.Preferred {
			b.WriteString("+")
		}
		if o.Rejected {
			b.WriteString("-")
		}
	}
	return b.String()
}

func oneClickOf(rfc register.RFC) string {
	if letter, ok := rfc.OneClick(); ok {
		return cmp.Or(letter, "yes")
	}
	return "ask"
}

var optionCases = []struct{ name, text, letters, click string }{
	{"label before the next letter", "(a) Redis. **Recommended.** (b) A table.", "a+b", "a"},
	{"label at the end", "(a) Redis. (b) A table. Recommended.", "ab+", "b"},
	{"capitals", "(A) Redis (B) A table (recommended)", "ab+", "ask"},
	{"capitals on lines", "(A) Redis\n(B) A table (recommended)", "ab+", "b"},
	{"in parentheses", "(a) Redis (proposed); (b) a table.", "a+b", "a"},
	{"after a dash", "*(a) Redis* - slow to set up. *(b) A table* — recommended.", "ab+", "b"},
	{"inside the title", "\n- **(a) Redis. Recommended.** Fast.\n- **(b) A table.** Slow.", "a+b", "a"},
	{"numbered list", "\n1. (a) Redis\n2. (b) A table — **recommended**", "ab+", "b"},
	{"typed bullets", "• (a) Redis (recommended)\n• (b) A table", "a+b", "a"},
	{"half brackets", "\na) Redis\nb) A table (recommended)", "ab+", "b"},
	{"the word option", "\nOption A: Redis (recommended)\nOption B: A table", "a+b", "a"},
	{"lead-ins between options", "\n\n(a) Redis.\n\n**Pros:** fast.\n\n(b) A table. **Recommended.**", "ab+", "b"},
	{"one option", "(a) Redis. **Recommended.**", "a+", "a"},
	{"no preference", "(a) Redis; (b) a table.", "ab", "ask"},
	{"one option, no preference", "(a) Redis.", "a", "ask"},
	{"two preferences", "(a) Redis. **Recommended.** (b) A table. **Recommended.**", "a+b+", "ask"},
	{"part of a sentence", "(a) Redis, as proposed by the vendor. (b) A table.", "ab", "ask"},
	{"stressed in a sentence", "(a) Redis is *recommended* by its vendor. (b) A table.", "ab", "ask"},
	{"not recommended", "(a) Redis. Not recommended. (b) A table.", "ab", "ask"},
	{"not, outside the stress", "(a) Redis. Not **recommended**. (b) A table.", "ab", "ask"},
	{"one not, one so", "(a) Redis (not recommended). (b) A table (recommended).", "ab+", "b"},
	{"on a condition", "(a) Redis. **Recommended** if the budget allows. (b) A table.", "ab", "ask"},
	{"rejected after all", "(a) Redis. **Recommended.** Rejected by the approver. (b) A table.", "a-b", "ask"},
	{"struck out", "(a) Redis. ~~Recommended.~~ (b) A table.", "ab", "ask"},
	{"rejected is part of the design", "(a) Bad keys are rejected. **Recommended.** (b) Accept all.", "a+b", "a"},
	{"closing advice names another", "(a) Redis. (b) A table. **Recommended:** (a).", "ab", "ask"},
	{"closing advice in words", "(a) Redis. (b) A table.\n\n**Recommended:** Redis.", "ab", "ask"},
	{"closing advice disagrees", "(a) Redis (proposed). (b) A table. We now prefer (b).", "a+b", "ask"},
	{"closing advice in other words", "(a) Redis. **Recommended.** (b) A table.\n\nUpdate: we now go with (b).", "a+b", "ask"},
	{"closing remark on both", "(a) Redis. **Recommended.** (b) A table.\n\nMoving from (a) to (b) is cheap.", "a+b", "a"},
	{"label as the next option's title", "(a) Redis.\n\n**Recommended**\n(b) A table.", "a+b", "ask"},
	{"label as a paragraph", "(a) Redis.\n\n**Recommended.**\n\n(b) A table.", "a+b", "a"},
	{"label below a list", "\n- (a) Redis.\n- (b) A table.\n\n**Recommended.**", "ab", "ask"},
	{"a letter in code", "(a) Call `f. (b)` once. **Recommended.** (b) Call it twice.", "a+b", "a"},
	{"a label in code", "(a) Set `mode (recommended)`. (b) A table.", "ab", "ask"},
	{"a letter after option", "(a) Redis, which is option (b) of RFC-0002. **Recommended.** (b) A table.", "a+b", "a"},
	{"letters doubled", "(a) Redis. (b) A table. Trade-off: (a) is fast; (b) is simple.", "ab", "ask"},
	{"a letter skipped", "(a) Redis. (c) A table. **Recommended.**", "a", "ask"},
	{"a letter twice", "(a) Redis. (b) A table. (b) A cookie. **Recommended.**", "ab", "ask"},
	{"no letters", "Redis (recommended), or a table.", "", "ask"},
	{"none", "None.", "", "yes"},
	{"a dash", "—", "", "yes"},
	{"a settled round", "(a) Redis. **Recommended.** (b) A table.\n\n**Settled (Approver, 2026-12-01).** Option (b).", "a+b", "ask"},
	{"open questions", "(a) Redis. **Recommended.** (b) A table.\n\n**Open questions.** Who is paged?", "a+b", "ask"},
	{"open questions in italics", "(a) Redis. **Recommended.** (b) A table.\n\n*Still open:* who is paged?", "a+b", "ask"},
	{"a revised set", "(a) Redis. **Recommended.** (b) A table.\n\n**Options (revised).** (a) A cookie. (b) A file. **Recommended.**", "ab+", "ask"},
	{"the Resolution is not read", "(a) Redis. **Recommended.** (b) A table.\n\n**Resolution.** (c) A cookie. **Recommended.**", "a+b", "a"},
}

func TestOptionsAndOneClick(t *testing.T) {
	for _, c := range optionCases {
		rfc := rfcWithBody(t, "**Proposal.** Move carts; (a) and (b) differ in cost.\n\n**Options.** "+c.text)
		if letters, click := lettersOf(rfc), oneClickOf(rfc); letters != c.letters || click != c.click {
			t.Errorf("%s: got %q and %s, want %q and %s", c.name, letters, click, c.letters, c.click)
		}
	}
}

func TestOptionTitlesAndTexts(t *testing.T) {
	got := rfcWithBody(t, "**Options.** *(a) Redis, by `cart_id`* - **recommended**: it is fast. (b) A table: it is simple; or (c) nothing. The choice is between (a) and (b).").Options()
	want := []register.Option{
		{Letter: "a", Title: "Redis, by cart_id", Text: "*Redis, by `cart_id`*: it is fast.", Preferred: true},
		{Letter: "b", Title: "A table", Text: "A table: it is simple"},
		{Letter: "c", Title: "nothing", Text: "nothing."},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestOptionsInsideTheProposalMeanAsking(t *testing.T) {
	for body, want := range map[string]string{
		"Either (a) use Redis or (b) use a table.":            "ask",
		"(a) Redis. **Recommended.** (b) A table.":            "ask",
		"Do two things: (a) add Redis, and (b) drop the map.": "yes",
	} {
		if got := oneClickOf(rfcWithBody(t, "**Proposal.** "+body)); got != want {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}

// The expected values are model-labelled. The list runs from RFC-0001 up.
func TestCorpusOptions(t *testing.T) {
	for repo, want := range map[string][]string{
		"mercury-composable": {"a+bcdef ask", "a+bcde ask", "abc ask", "ab ask", "a+bcd ask", "a+bcd ask", "a+bc-def ask", "a+bcd-e a", "abcd- ask", "a+bcd ask"},
		"mercury-go":         {"abc ask", "ab ask", "ab-c ask", "ab ask", "abc ask", "abc ask"},
	} {
		r := registerFrom(t, realFiles(t, repo))
		if len(r.RFCs) != len(want) {
			t.Fatalf("%s has %d RFCs", repo, len(r.RFCs))
		}
		for _, rfc := range r.RFCs {
			// A button holds only the digest, so wrapping must not change what it approves.
			for _, width := range []int{0, 60, 72, 80, 100, 10000} {
				wrapped := rfc
				if width > 0 {
					wrapped.Text = withOptionsWrapped(rfc, width)
				}
				if got := lettersOf(wrapped) + " " + oneClickOf(wrapped); got != want[rfc.Number-1] {
					t.Errorf("%s %s at width %d: got %s, want %s", repo, rfc.Number, width, got, want[rfc.Number-1])
				}
			}
		}
	}
}

func withOptionsWrapped(rfc register.RFC, width int) string {
	options := rfc.Wording().Options
	paragraph, rest, _ := strings.Cut(options, "\n\n")
	var b strings.Builder
	for item := range strings.SplitSeq(paragraph, "\n- ") {
		if b.Len() > 0 {
			b.WriteString("\n- ")
		}
		column := 0
		for i, word := range strings.Fields(item) {
			if column += len(word) + 1; column > width && word != "-" && word != "+" {
				b.WriteString("\n")
				column = len(word)
			} else if i > 0 {
				b.WriteString(" ")
			}
			b.WriteString(word)
		}
	}
	return strings.Replace(rfc.Text, options, b.String()+"\n\n"+rest, 1)
}

func TestAnOptionKeepsItsTextAsWritten(t *testing.T) {
	for _, c := range []struct{ text, a, b string }{
		{"(a) Use slog. (b) Use zap. We prefer JSON output. It must never log passwords.", "Use slog.", "Use zap. We prefer JSON output. It must never log passwords."},
		{"(a) Redis.\n(b) A table. Unlike (a), it lasts. Index it.", "Redis.", "A table. Unlike (a), it lasts. Index it."},
		{"\n- (a) Redis.\n- (b) A table. Unlike (a), it lasts.\n\nBoth work.", "Redis.", "A table. Unlike (a), it lasts."},
		{"(a) Redis\n```\nx\n  y\n```\n**Recommended.**\n(b) A table\n```\nz\n```\nIndex it.", "Redis\n```\nx\n  y\n```", "A table\n```\nz\n```\nIndex it."},
		{"\n- (a) Redis. **Recommended.**\n  - fast\n    - very\n- (b) A table:\n\n  ```\n  x\n    y\n  ```", "Redis.\n- fast\n  - very", "A table:\n\n```\nx\n  y\n```"},
		{"(a) Redis\n- fast\n  - very\n(b) A table\n- slow\n  - very", "Redis\n- fast\n  - very", "A table\n- slow\n  - very"},
		{"(a)\n- x\n- y\n\n(b) **Recommended.**\n- z\n- w", "- x\n- y", "- z\n- w"},
		{"\n\n**Option A** Redis.\n\n**Pros:** fast.\n\n**Option B** A table.\n\n**Pros:** simple.", "Redis.\n\n**Pros:** fast.", "A table.\n\n**Pros:** simple."},
	} {
		if got := rfcWithBody(t, "**Options.** "+c.text).Options(); len(got) != 2 || got[0].Text != c.a || got[1].Text != c.b {
			t.Errorf("%q: got %#v", c.text, got)
		}
	}
}

func TestPassagesHoldTheTextAroundOptions(t *testing.T) {
	rfc := rfcWithBody(t, "Opening.\n\n**Options.** All need a backup.\n- (a) Redis. **Recommended.**\n- A cookie.\n- (b) A table.\n\n| x |\n|---|\n\n**Size.** Small.\n\n**Resolution.** —")
	options := rfc.Options()
	want := []register.Passage{
		{Text: "Opening."},
		{Lead: "Options", Text: "All need a backup.", InOptions: true},
		{Text: "Redis.", InOptions: true, Option: options[0]},
		{Text: "- A cookie.", InOptions: true},
		{Text: "A table.", InOptions: true, Option: options[1]},
		{Text: "| x |\n|---|", InOptions: true},
		{Lead: "Size", Text: "Small."},
	}
	if got := rfc.Passages(); !slices.Equal(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestALetteringSlipIsNamedAndMeansAsking(t *testing.T) {
	for text, want := range map[string]string{
		"(a) Redis. **Recommended.** (b) A table. (b) A cookie.":                 "Two options have the letter (b)",
		"(a) Redis. **Recommended.**\n(a) A table.\n(b) A cookie.":               "Two options have the letter (a)",
		"(a) Redis. **Recommended.**\n(b) Slower than (a).\n(b) A cookie.":       "Two options have the letter (b)",
		"(a) Redis. **Recommended.**\n(c) A table.":                              "The options have (c) but no (b)",
		"(b) Redis. **Recommended.**\n(c) A table.":                              "The options have (b) but no (a)",
		"(a) Redis. **Recommended.**\n(c) A table.\n(b) A cookie.":               "Option (c) is out of order",
		"\n- (a) Redis. **Recommended.**\n- (b) A table.\n- A cookie.":           "An item in the list of options has no letter",
		"\n- (a) Redis. **Recommended.**\n  - fast\n- (b) A table.":              "",
		"(a) Redis. **Recommended.**\n(b) A table:\n(i) small;\n(ii) or large.":  "",
		"(a) Redis. **Recommended.** (b) A table.\n\n(a) is fast; (b) is cheap.": "",
	} {
		files, rfc := raisedWith(t, register.Wording{Title: "T", Proposal: "P.", Options: text})
		slip, findings := rfc.Advice(nil).LetteringSlip, registerFrom(t, files).Lint()
		if want == "" && (slip != "" || len(findings) > 0) {
			t.Errorf("%q: got %q and %v", text, slip, findings)
		} else if want != "" && (!strings.HasPrefix(slip, want) || oneClickOf(rfc) != "ask" || len(findings) != 1 || findings[0].Rule != "option-letters") {
			t.Errorf("%q: got %q, %s and %v", text, slip, oneClickOf(rfc), findings)
		}
	}
}
