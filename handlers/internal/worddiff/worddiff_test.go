package worddiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func sketch(before, after string) string {
	var places []string
	for _, p := range Show(before, after) {
		var b strings.Builder
		for _, run := range p.Runs {
			switch {
			case run.Style.Strike:
				b.WriteString("[-" + run.Text + "]")
			case run.Style.Bold:
				b.WriteString("[+" + run.Text + "]")
			default:
				b.WriteString(run.Text)
			}
		}
		places = append(places, b.String())
	}
	return strings.Join(places, "\n")
}

func TestShow(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"keep carts in Redis for now", "keep carts\nin PostgreSQL for now", "keep carts in [-Redis] [+PostgreSQL] for now"},
		{"a b", "a\nb", "The words are the same, but the lines or their spacing changed.\n[-a b]\n[+a]\n[+b]"},
		{"> one two\n> three four", "> one\n> two three five", "> one two three [-four] [+five]"},
		{"we keep logs. Then we stop", "we ~~keep logs.~~ Then we go", "we [-keep logs.] [+~~keep logs.~~] Then we [-stop] [+go]"},
		{"**Proposal.** Use List\\<String>", "**Proposal.** Use **Set\\<String>**", "Proposal. Use [-List<String>] [+Set<String>]"},
		{"it is safe", "it is **safe**", "it is [-safe] [+**safe**]"},
		{"see [a](a.md)", "see [a](b.md)", "see [-[a](a.md)] [+[a](b.md)]"},
		{"split on `a b`", "split on `a  b`", "split on [-`a b`] [+`a··b`]"},
		{"```py\nif a:\n  stop()\n```", "```py\nif a:\nstop()\n```", "if a:\n[-··stop()]\n[+stop()]"},
		{"```\na\nb\n```", "```\na\n\nb\n```", "a\n[+¶]\nb"},
		{"```retries = 1\nwait = 2```", "```retries = 9\nwait = 2```", "```retries = [-1] [+9]"},
		{"## ADR-0001 — A\n\nx\n\n## ADR-0002 — B\n\nkeep it", "## ADR-0001 — A\n\nx\n\n## ADR-0002 — B\n\nkeep all", "In ADR-0002:\nkeep [-it] [+all]"},
		{"", "all new", "[+all new]"},
		{"all gone", "", "[-all gone]"},
		{"it is safe", "it is ~~safe~~", "it is [-safe] [+~~safe~~]"},
		{"Title\n\nkeep it\n\nThe end.", "Title\n\nkeep all\n\nThe end.", "keep [-it] [+all]"},
		{"Title\n\nkeep it\n\nThe end.", "Title\n\nkeep it safe\n\nThe end.", "keep it [+safe]"},
		{"Title\n\nkeep it safe\n\nThe end.", "Title\n\nkeep it\n\nThe end.", "keep it [-safe]"},
		{"Title\n\nnow keep it", "Title\n\nkeep it", "[-now] keep it"},
		{"Title\n\nThe end.", "Title\n\nOne.\n\nTwo.\n\nThe end.", "[+One.\nTwo.]"},
		{"Old name\n\nkeep it here", "New name\n\nkeep it there", "[-Old] [+New] name\nkeep it [-here] [+there]"},
		{"Old name\n\nkeep it\n\nThe end.", "New name\n\nkeep it safe\n\nThe end.", "[-Old] [+New] name\nkeep it [+safe]"},
		{"在庫の予約", "在庫の取消", "在庫の[-予約] [+取消]"},
		{"[a](https://x.example/1)", "[a](https://x.example/2)", "[-[a](https://x.example/1)] [+[a](https://x.example/2)]"},
	} {
		if got := sketch(c.before, c.after); got != c.want {
			t.Errorf("%q to %q:\n got %q\nwant %q", c.before, c.after, got, c.want)
		}
	}
}

func TestDistantChangesAreShownApart(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "w%d ", i)
	}
	got := sketch(text.String(), strings.NewReplacer("w20 ", "x ", "w2900 ", "").Replace(text.String()))
	want := "… w12 w13 w14 w15 w16 w17 w18 w19 [-w20] [+x] w21 w22 w23 w24 w25 w26 w27 w28 …\n" +
		"… w2892 w2893 w2894 w2895 w2896 w2897 w2898 w2899 [-w2900] w2901 w2902 w2903 w2904 w2905 w2906 w2907 w2908 …"
	if got != want {
		t.Error(got)
	}
}

// Each text also ends with a plain change, which must not hide the other one.
func TestTextsWithDifferentDigestsHaveAMarkedDiff(t *testing.T) {
	pieces := []string{"a", "b", "word ", " ", "  ", "\t", "\n", "\n\n", "\n- ", "\n1. ", "\n> ", "\n    ", "```", "\n```\n", "\n```\n", "`", "**", "~~", "_",
		"\n### ", " | ", "[a](x.md)", "[a](y.md)", "<!-- ", " -->", `\`, "<", "&amp;", "在", "."}
	const filler = "\n\nOne two three.\n\nFour five six "
	marks := func(before, after string) (n int) {
		for _, run := range Show(before, after).Runs() {
			if (run.Style.Strike || run.Style.Bold) && strings.TrimSpace(run.Text) != "" && !strings.HasSuffix(run.Text, "END") {
				n++
			}
		}
		return n
	}
	differing := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		a := make([]string, 1+random.IntN(20))
		for i := range a {
			a[i] = pieces[random.IntN(len(pieces))]
		}
		b, at := slices.Clone(a), random.IntN(len(a))
		b[at] = []string{"", a[at]}[random.IntN(2)] + pieces[random.IntN(len(pieces))]
		var entries [2]register.RFC
		for i, text := range [][]string{a, b} {
			entries[i], _ = register.ParseRFC("## RFC-0001 — T\n**Status:** Open\n\n**Proposal.** " + strings.Join(text, "") + filler)
		}
		if entries[0].Text == "" || entries[1].Text == "" || entries[0].Digest() == entries[1].Digest() {
			continue
		}
		differing++
		before, after := entries[0].Body(), entries[1].Body()
		if marks(before, after) == 0 || marks(before+" END", after+" THE-END") == 0 {
			t.Fatalf("seed %d: nothing is marked from %q to %q", seed, before, after)
		}
	}
	if differing < 1000 {
		t.Errorf("only %d pairs differed", differing)
	}
}
