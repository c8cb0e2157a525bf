// Package text words what the bot writes on GitHub: commit messages, pull
// requests and comments. Whatever a user typed stays text in all of them. It
// makes no call, and decides nothing about what is said.
package text

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
)

// GitHub allows a title 256 characters, and a body 65,536. The
// rooms add up to much less, because defusing can lengthen a text by half.
const (
	maxTitle = 256
	listRoom = 10_000
	whyRoom  = 20_000
)

// Style is how a repository wants its commits and pull requests.
type Style struct {
	// Pattern may hold {summary}, {act}, {id} and {title}. Empty means "{summary}".
	Pattern string
	// Trailers are whole lines. They come from the settings, and are trusted.
	Trailers []string
}

// Title returns a pull request's title, which is also its commit's subject.
func (s Style) Title(about gate.Description) string {
	title := oneLine(strings.NewReplacer(
		"{summary}", about.Summary, "{act}", string(about.Act), "{id}", cmp.Or(about.ID, about.Number.String()), "{title}", about.Title,
	).Replace(s.Pattern))
	if title == "" {
		title = oneLine(about.Summary)
	}
	return clip(defuse(clip(title, maxTitle)), maxTitle)
}

// Message returns a commit message. Each of a user's lines stands behind a dash
// or a trailer's name, so none can be read as a trailer.
func (s Style) Message(about gate.Description) string {
	var discussion string
	if url := address(about.CardURL); url != "" {
		discussion = "Discussed at " + url
	}
	var trailers []string
	for _, trailer := range about.Trailers {
		trailers = append(trailers, strings.Join(strings.Fields(trailer.Name), "-")+": "+clip(oneLine(trailer.Value), maxSpan))
	}
	// Defused as a whole: a keyword may end one part, and its number begin the next.
	message := defuse(paragraphs(s.Title(about), bullets(slices.Concat(about.What, about.Who), plainLine, 2*listRoom), discussion, strings.Join(trailers, "\n")))
	if len(trailers) == 0 && len(s.Trailers) > 0 {
		message += "\n"
	}
	for _, trailer := range s.Trailers {
		message += "\n" + oneLine(trailer)
	}
	return message + "\n"
}

// upkeep tells a reviewer what their own moves do.
const upkeep = "rfcgate keeps this pull request mergeable. Closing it cancels what it carries, and pushing a change to it makes it yours."

// Body returns a pull request's body.
func Body(about gate.Description) string {
	var card string
	if url := address(about.CardURL); url != "" {
		card = "Discussed on [the card in Slack](" + url + ")."
	}
	return defuseMarkdown(paragraphs(
		section("What", bullets(about.What, markdownLine, listRoom)),
		section("Why", quote(about.Why, whyRoom)),
		section("Who", bullets(about.Who, markdownLine, listRoom)),
		card,
		upkeep,
	)) + "\n"
}

// Marker opens the comment of the check with this name, and is invisible.
func Marker(check string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(check)))
	return fmt.Sprintf("<!-- rfcgate %x -->", sum[:6])
}

// Comment returns a check's comment. With nothing to say it says that all is well.
func Comment(check string, c gate.Comment) string {
	name := "**" + inline.Replace(oneLine(check)) + "**"
	if c.Empty() {
		return Marker(check) + "\n" + defuseMarkdown(name+" has no findings now.")
	}
	list := func(heading string, lines []message.Line, room int) string {
		if len(lines) == 0 {
			return ""
		}
		return paragraphs(heading, bullets(lines, markdownLine, room))
	}
	findingsRoom := 4 * listRoom
	if len(c.Report)+len(c.Uncounted)+len(c.InForce)+len(c.Proposed) > 0 {
		findingsRoom = listRoom
	}
	return Marker(check) + "\n" + defuseMarkdown(paragraphs(
		list(name+" found:", c.Findings, findingsRoom),
		report(c.Report, 2*listRoom),
		list("### Reviews that did not count", c.Uncounted, listRoom/4),
		list("### Decisions that apply to these files", c.InForce, listRoom/2),
		list("### Open proposals on these files", c.Proposed, listRoom/4),
	))
}

// report gives as many RFCs as fit in room characters, and counts the rest.
func report(rfcs []gate.ReportedRFC, room int) string {
	var parts []string
	for i, rfc := range rfcs {
		last := len(rfc.Lines) - 1 // the turn, which no number of objections may crowd out
		part := "### " + markdownLine(rfc.Heading) + "\n\n" + bullets(rfc.Lines[:last], markdownLine, listRoom) + "\n- " + markdownLine(rfc.Lines[last])
		if room -= utf8.RuneCountInString(part); room < 0 {
			return paragraphs(append(parts, fmt.Sprintf("…and %d more, on their cards in Slack.", len(rfcs)-i))...)
		}
		parts = append(parts, part)
	}
	return paragraphs(parts...)
}

func section(heading, body string) string {
	if body == "" {
		return ""
	}
	return "## " + heading + "\n\n" + body
}

func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}
