package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/markdown"
)

var (
	fenceRun = pattern.Lazy("`{3,}|~{3,}")
	// A language's name, and perhaps attributes such as title="a.go" or {1,3}.
	infoString = pattern.Lazy(`^\s*(?:[\w+#.-]+(?: +(?:\w+="[^"]*"|\{[^}]*\}))*)?\s*$`)
	// What may stand before a fence on its line: indentation, and the markers of quotes and lists.
	containers = pattern.Lazy(`^(?:[ \t>]|(?:[-*+]|\d{1,9}[.)]) )*`)
	listMarks  = pattern.Lazy(`[^ \t>]`)
)

// mostFences bounds the work, since each fence is read with all of its line.
const mostFences = 1000

// withOwnFenceLines moves the fences of a block that was typed as in Slack, with
// code or prose beside them, onto lines of their own. Markdown would take the
// first line of that code for the name of its language, and hide it. A block
// that is good Markdown stays as it is, and so does ```code``` on one line.
func withOwnFenceLines(text string) string {
	var splices []splice
	runs := fenceRun().FindAllStringIndex(text, -1)
	if len(runs) > mostFences {
		return text
	}
	closed := 0 // the end of the last block
	for i := 0; i < len(runs); i++ {
		opener := span{runs[i][0], runs[i][1]}
		before, after := beside(text, opener)
		prefix := containers().FindString(before)
		slack := opener.of(text) == "```"
		if prefix != before && (!slack || strings.Count(text[max(closed, opener.start-len(before)):opener.start], "`")%2 == 1) || markdown.Backslashes(text, opener.start) > 0 {
			continue // a mention of a fence
		}
		if slack && strings.Contains(after, "```") {
			i++
			continue
		}
		closer, alone := span{len(text), len(text)}, true
		if j := closingRun(text, runs, i, slack && (prefix != before || !infoString().MatchString(after))); j >= 0 {
			i, closer = j, span{runs[j][0], runs[j][1]}
			alone, closed = standsAlone(text, closer), closer.end
		} else if prefix != before {
			continue
		} else {
			i = len(runs)
		}
		if !slack || prefix == before && alone && infoString().MatchString(after) {
			continue
		}
		lineBreak := "\n" + listMarks().ReplaceAllString(prefix, " ")
		if code := text[opener.end:closer.start]; strings.Count(code, lineBreak) < strings.Count(code, "\n")-strings.Count(code, "\n\n") {
			lineBreak = "\n" // the code is not indented under its list item, so the fence cannot be
		}
		breakAt := func(at int, wanted bool) {
			if wanted {
				splices = append(splices, insertAt(at, lineBreak))
			}
		}
		last, rest := beside(text, closer)
		breakAt(opener.start, prefix != before || lineBreak == "\n" && strings.TrimSpace(before) != "")
		breakAt(opener.end, strings.TrimSpace(after) != "")
		breakAt(closer.start, closer.start < closer.end && strings.Trim(last, " \t>") != "")
		if next := strings.TrimLeft(rest, " \t"); next != "" {
			splices = append(splices, splice{span{closer.end, closer.end + len(rest) - len(next)}, lineBreak})
		}
	}
	return spliceText(text, splices...)
}

// closingRun finds the run that closes the fence which runs[opener] opens, or
// returns -1. In Slack that is the very next one. In Markdown it stands alone on
// its line, and the code may mention fences. Where the opener could be either, a
// run that ends a line of code closes it if the runs after that pair up.
func closingRun(text string, runs [][]int, opener int, typedInSlack bool) int {
	fence, next := text[runs[opener][0]:runs[opener][1]], -1
	for j := opener + 1; j < len(runs); j++ {
		run := span{runs[j][0], runs[j][1]}
		switch {
		case !strings.HasPrefix(run.of(text), fence):
		case typedInSlack, standsAlone(text, run):
			return j
		case next >= 0, fence != "```":
		case endsLine(text, run.end) && (len(runs)-j)%2 == 1:
			return j
		default:
			next = j
		}
	}
	return next
}

// beside returns what stands before and after a span on its line.
func beside(text string, s span) (before, after string) {
	return text[markdown.LineStart(text, s.start):s.start], text[s.end:markdown.LineEnd(text, s.end)]
}

func endsLine(text string, at int) bool {
	return strings.TrimSpace(text[at:markdown.LineEnd(text, at)]) == ""
}

func standsAlone(text string, s span) bool {
	before, _ := beside(text, s)
	return strings.Trim(before, " \t>") == "" && endsLine(text, s.end)
}
