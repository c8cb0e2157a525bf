package gate

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"unicode"

	"github.com/rfcgate/rfcgate/internal/message"
)

func (r Repo) pullURL(n PullNumber) string { return r.PullURL + strconv.Itoa(int(n)) }

func (r Repo) pull(n PullNumber) message.Line {
	return message.Link("pull request "+n.String(), r.pullURL(n))
}

// pullFirst is pull, at the start of a sentence.
func (r Repo) pullFirst(n PullNumber) message.Line {
	return message.Link("Pull request "+n.String(), r.pullURL(n))
}

// slug makes a name fit for a key or a branch.
func slug(name string) string {
	const longest = 32
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	joined := cmp.Or(strings.Join(words, "-"), "proposal")
	return strings.TrimRight(joined[:min(len(joined), longest)], "-")
}

// sentence tells an error to a person.
func sentence(err error) string { return message.Sentence(err.Error()) }

func escapePath(path string) string { return (&url.URL{Path: path}).EscapedPath() }

// anchor returns the fragment that GitHub gives an entry's heading. A line
// number would not do: it changes, and the card with it, at every raise.
func anchor(entry string) string {
	heading, _, _ := strings.Cut(entry, "\n")
	slug := strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r):
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Trim(heading, "# \t"))
	return "#" + url.PathEscape(slug)
}

// optionWords spells letters as "option (a)" or "options (a) and (c)".
func optionWords(letters []string) string {
	words := make([]string, len(letters))
	for i, letter := range letters {
		words[i] = "(" + letter + ")"
	}
	return message.Plural(len(words), "option ", "options ") + message.And(words)
}
