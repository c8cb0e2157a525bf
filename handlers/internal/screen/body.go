package screen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/register"
)

// cutter shortens text to fit, and remembers that it did, so that the screen can say so.
type cutter struct {
	cut     bool
	omitted []string // the labels of sections that are left out whole
}

func (c *cutter) start(doc richtext.Doc, limit int) richtext.Doc {
	c.cut = c.cut || doc.Weight() > limit
	return doc.Start(limit)
}

// share divides limit equally, and gives what short parts do not need to the others.
func (c *cutter) share(parts []richtext.Doc, limit int) richtext.Doc {
	var weights []int
	for _, part := range parts {
		weights = append(weights, part.Weight())
	}
	slices.Sort(weights)
	each, room := limit, limit
	for i, weight := range weights {
		if each = room / (len(weights) - i); weight > each {
			break
		}
		room -= weight
	}
	var doc richtext.Doc
	for _, part := range parts {
		doc = append(doc, c.start(part, max(each, 90))...)
	}
	return c.start(doc, limit*5/4) // the marks of the cuts weigh a little too
}

// notice says that text was cut, beside a button that opens all of it. It is
// empty if nothing was.
func (c *cutter) notice(id string) []slack.Block {
	if !c.cut {
		return nil
	}
	words := "Cut short"
	if len(c.omitted) > 0 {
		words += ", without " + richtext.Clip(strings.Join(c.omitted, ", "), 150)
	}
	return []slack.Block{beside(words+". Read in full has the rest.", button(ActionRead, "", "Read in full"), id)}
}

// fit shortens a text on a screen that has no Read in full, and then says where the rest is.
func fit(doc richtext.Doc, limit int, rest string) richtext.Doc {
	if doc.Weight() <= limit {
		return doc
	}
	note := richtext.Of(richtext.Line, richtext.Italic("Cut short. "+rest))
	return slices.Concat(doc.Start(limit-note.Weight()), note)
}

// Where the rest of a text is.
const (
	restOnCard   = "Read in full, on the card, has the whole text."
	restOnGitHub = "GitHub has the rest."
)

// markdown lays out text of the entry, or about it.
func (s Subject) markdown(source string) richtext.Doc {
	return richtext.Place{Root: s.RootURL, File: s.FileURL, Card: s.Link}.Markdown(source)
}

// runOn opens a document with a few words, on its first line if that is prose.
func runOn(doc richtext.Doc, opening ...richtext.Run) richtext.Doc {
	if len(doc) > 0 && doc[0].Kind == richtext.Prose {
		opening, doc = slices.Concat(opening, doc[0].Runs), doc[1:]
	}
	return slices.Concat(richtext.Of(richtext.Line, opening...), doc)
}

// section is a part of an RFC under one label, laid out. Each option, and each
// text between options, is a passage of its own.
type section struct {
	label   string
	options bool
	// chief is set on what a ruling chooses: the options or, in a file, its Decision.
	// A file's alternatives without letters are only background.
	chief    bool
	passages []richtext.Doc
}

func (s section) whole() richtext.Doc { return slices.Concat(s.passages...) }

func (s Subject) sections(passages []register.Passage) []section {
	var all []section
	for i, p := range passages {
		doc := s.markdown(p.Text)
		if o := p.Option; o.Letter != "" {
			opening := []richtext.Run{richtext.Bold("(" + o.Letter + ") ")}
			if note := standing(o); note != "" {
				opening = append(opening, richtext.Italic(note+": "))
			}
			doc = runOn(doc, opening...)
		}
		if i == 0 || p.Lead != "" || p.InOptions != passages[i-1].InOptions {
			var label richtext.Doc
			if p.Lead != "" {
				label = s.markdown("**" + p.Lead + "**")
			}
			all = append(all, section{label: label.String(), options: p.InOptions, chief: s.File.Path == "" && p.InOptions || s.File.Path != "" && p.StatesDecision()})
			if i > 0 || p.Lead != "Proposal" { // a card that opens with the proposal need not say so
				doc = below(label, doc)
			}
		}
		last := &all[len(all)-1]
		last.passages, last.chief = append(last.passages, doc), last.chief || p.Option.Letter != ""
	}
	return all
}

func standing(o register.Option) string {
	switch {
	case o.Preferred:
		return "Preferred"
	case o.Rejected:
		return "Rejected"
	}
	return ""
}

// abridge lays out as much of the sections as fits in limit. Most of it is kept
// for the chief ones and the newest settled round, which a ruling builds on; the
// other sections take the rest, in order.
func (c *cutter) abridge(sections []section, limit int) richtext.Doc {
	shown := make([]richtext.Doc, len(sections))
	var chief []int
	others, settled := 0, false
	for i, s := range slices.Backward(sections) {
		if round := strings.HasPrefix(s.label, "Settled"); s.chief || round && !settled {
			chief, settled = append(chief, i), settled || round
		} else {
			others += s.whole().Weight()
		}
	}
	// The lightest goes first, and leaves what it does not need to the next.
	slices.SortStableFunc(chief, func(a, b int) int { return cmp.Compare(sections[a].whole().Weight(), sections[b].whole().Weight()) })
	kept := max(limit*3/5, limit-others)
	for n, i := range chief {
		if room := kept / (len(chief) - n); room >= leastRoom || sections[i].whole().Weight() <= room {
			shown[i] = c.share(sections[i].passages, room)
			kept, limit = kept-shown[i].Weight(), limit-shown[i].Weight()
		}
	}
	for i, s := range sections {
		if shown[i] == nil && (i == 0 || limit >= leastRoom || s.whole().Weight() <= limit) {
			shown[i] = c.start(s.whole(), max(limit, leastRoom))
			limit -= shown[i].Weight()
		}
		if shown[i] == nil && len(s.whole()) > 0 {
			name, _, _ := strings.Cut(s.label, " (") // a remark, such as a date, may follow it
			c.cut, c.omitted = true, append(c.omitted, cmp.Or(name, "a passage"))
		}
	}
	return slices.Concat(shown...)
}

// leastRoom is the least in which the start of a section is worth showing.
const leastRoom = 350

// fields lays out the labelled values at the top of a proposal's file, which its
// sections leave out. With names, it keeps only those.
func (s Subject) fields(rfc register.RFC, names ...string) richtext.Doc {
	if rfc.Path == "" {
		return nil
	}
	var doc richtext.Doc
	for _, f := range rfc.Fields() {
		if strings.TrimSpace(f.Value) != "" && (names == nil || slices.Contains(names, f.Name)) {
			doc = append(doc, runOn(s.markdown(f.Value), richtext.Bold(richtext.Clip(f.Label, 60)+": "))...)
		}
	}
	return doc
}
