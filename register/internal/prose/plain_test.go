package prose

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The expression says the same more briefly, but is too slow for a search's excerpts.
func TestPlainRemovesWhatTheExpressionDoes(t *testing.T) {
	markup := regexp.MustCompile("`+([^`]*)`+|" + `\\([[:punct:]])|!?\[([^\]]*)\]\([^)]*\)|\*+|~~|\b_+|_+\b`)
	texts := rapid.SliceOfN(rapid.StringOfN(rapid.RuneFrom([]rune("`\\![]()*~_ a1é.")), 0, 16, -1), 100, 100)
	rapid.Check(t, func(t *rapid.T) {
		for _, text := range texts.Draw(t, "texts") {
			if got, want := Plain(text), strings.Join(strings.Fields(markup.ReplaceAllString(text, "$1$2$3")), " "); got != want {
				t.Fatalf("%q: got %q, want %q", text, got, want)
			}
		}
	})
}
