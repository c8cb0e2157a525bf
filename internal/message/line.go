// Package message holds what the bot says to people, apart from any service's
// markup, and the helpers that build its sentences.
package message

import (
	"slices"
	"strings"
)

// UserID is a person's id in the chat service.
type UserID string

// Line is a sentence or two for people. The same line serves in Slack, on
// GitHub and in the log; each renders its spans in its own way.
type Line []Span

// Span is a run of a line. Text is always plain text, and may be a user's.
type Span struct {
	Text string `json:"text"`
	URL  string `json:"url,omitempty"`  // makes it a link
	User UserID `json:"user,omitempty"` // makes it a mention, which notifies
}

// Diff is two versions of some Markdown, for showing what changed.
type Diff struct {
	Before string `json:"before"`
	After  string `json:"after"`
}

// Say returns a line of plain text.
func Say(text string) Line { return Line{{Text: text}} }

// Link returns a line that is one link.
func Link(text, url string) Line { return Line{{Text: text, URL: url}} }

// Say returns the line followed by plain text.
func (l Line) Say(text string) Line { return l.Then(Say(text)) }

// Link returns the line followed by a link.
func (l Line) Link(text, url string) Line { return l.Then(Link(text, url)) }

// Then returns the line followed by another.
func (l Line) Then(more Line) Line { return slices.Concat(l, more) }

// String returns the line as plain text.
func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}
