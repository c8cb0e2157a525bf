package text

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// joiner is U+2060, which shows as nothing. Put inside a mention or a tag, it
// leaves the text looking the same, in code too, and GitHub no longer acts on it.
const joiner = "\u2060"

const closing = `(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[^\pL\pN]*?`

// commands have two groups each, and the joiner goes between them. Compiling them
// at start-up would slow every command of the program.
var commands = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)(` + closing + `(?:[\w.\\-]+/[\w.\\-]+)?(?:#|gh\\?-))(\d)`),
		regexp.MustCompile(`(?i)(` + closing + `)(<?https?://|\[[^\]]*\][(\[])`),
		regexp.MustCompile(`(?i)(\[\s*)((?:skip|no)[ _-]\w+\s*\\?\]|\w+[ _-]skip\s*\\?\])`),
		regexp.MustCompile(`(?i)(skip)(-checks\s*:)`),
		regexp.MustCompile(`(\*NO)(_CI\*)`),
	}
})

var (
	// The first alternative passes over an address such as https://host/@name.
	mention = pattern.Lazy(`https?://[\w./-]+/@|[A-Za-z0-9]?@+[A-Za-z0-9]?`)
	// An entity could spell any of the above. An autolink is no tag.
	markup = pattern.Lazy(`<https?://|<[A-Za-z!?/]|&#?\w+;`)
)

// defuse disarms what GitHub obeys wherever it stands: mentions, closing
// keywords and the tags that skip CI. All other text stays exactly as it is.
func defuse(s string) string {
	for _, pattern := range commands() {
		s = pattern.ReplaceAllString(s, "${1}"+joiner+"${2}")
	}
	var b strings.Builder
	done := 0
	for _, match := range mention().FindAllStringIndex(s, -1) {
		found := s[match[0]:match[1]]
		address := strings.Count(found, "@") == 1 && (found[0] != '@' || match[0] > 0 && alphanumeric(s[match[0]-1]))
		if last := match[1] - 1; !address && s[last] != '@' {
			b.WriteString(s[done:last] + joiner)
			done = last
		}
	}
	return b.String() + s[done:]
}

func alphanumeric(c byte) bool {
	return c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c)))
}

// defuseMarkdown also disarms HTML, which could hide the rest of a body.
func defuseMarkdown(s string) string {
	return markup().ReplaceAllStringFunc(defuse(s), func(found string) string {
		if strings.HasSuffix(found, "://") {
			return found
		}
		return found[:1] + joiner + found[1:]
	})
}

// printable makes a space of line ends, and of whatever else steers a terminal
// or the direction of the text.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069' {
			return ' '
		}
		return r
	}, s)
}

func oneLine(s string) string { return strings.TrimSpace(printable(s)) }

// clip shortens s to at most limit characters.
func clip(s string, limit int) string {
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:limit-1]) + "…"
}
