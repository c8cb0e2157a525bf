package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/pattern"
)

// maxSpan keeps one long reason from crowding out the lines after it.
const maxSpan = 2000

var (
	inline = strings.NewReplacer(`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `[`, `\[`, `]`, `\]`, `~`, `\~`, `$`, `\$`)
	// opener finds what would start a block at the head of a list item.
	opener    = pattern.Lazy(`^(\d*)([>+=.)-]|#+(?: |$))`)
	inAddress = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "@", "%40", `\`, "%5C", "`", "%60", "[", "%5B", "]", "%5D")
	// command finds what a reader is asked to run.
	command = pattern.Lazy(`\brfcgate (renumber( (RFC|ADR)-\d+){2}|lint --fix)\b`)
	lineEnd = pattern.Lazy(`\r\n|\r|\n`)
)

// address returns a URL that cannot end its link early, or "" if it is not a web address.
func address(url string) string {
	if len(url) > maxSpan || !strings.HasPrefix(url, "https://") && !strings.HasPrefix(url, "http://") {
		return ""
	}
	return inAddress.Replace(oneLine(url))
}

func markdownLine(line message.Line) string {
	var b strings.Builder
	for _, span := range line {
		words := command().ReplaceAllString(inline.Replace(clip(printable(span.Text), maxSpan)), "`$0`")
		if url := address(span.URL); url != "" {
			if strings.HasSuffix(b.String(), "!") {
				b.WriteString(joiner) // or the link would be an image
			}
			words = "[" + words + "](" + url + ")"
		}
		b.WriteString(words)
	}
	return opener().ReplaceAllString(strings.TrimSpace(b.String()), `$1\$2`)
}

func plainLine(line message.Line) string { return clip(oneLine(line.String()), maxSpan) }

// bullets lists as many lines as fit in room characters, and counts the rest.
func bullets(lines []message.Line, render func(message.Line) string, room int) string {
	var items []string
	for i, line := range lines {
		item := "- " + render(line)
		if room -= utf8.RuneCountInString(item) + 1; room < 0 {
			items = append(items, fmt.Sprintf("- …and %d more.", len(lines)-i))
			break
		}
		items = append(items, item)
	}
	return strings.Join(items, "\n")
}

// quote makes a block quote of a user's Markdown. A fence that they left open
// ends with the quote, and none of their lines can pass for one of ours.
func quote(markdown string, room int) string {
	markdown = strings.TrimSpace(clip(markdown, room))
	if markdown == "" {
		return ""
	}
	lines := lineEnd().Split(markdown, -1)
	for i, line := range lines {
		lines[i] = strings.TrimRight("> "+printable(strings.ReplaceAll(line, "\t", "    ")), " ")
	}
	return clip(strings.Join(lines, "\n"), room)
}
