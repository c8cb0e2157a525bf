package register

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/register/internal/drafting"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// Draft is an ADR's text apart from any ledger's style. Title and Serves are
// one line each; the rest is Markdown. Promote leaves out empty parts.
type Draft struct {
	Title  string `json:"title"`
	Serves string `json:"serves,omitempty"`
	// Abstract is set in every draft that [RFC.Draft] copies. Where it, Proposal
	// and Supplied are all empty, the Decision's first sentence stands in for it.
	Abstract string `json:"abstract,omitempty"`
	// Decision, Settled and Notes together make the ADR's Decision.
	Decision string `json:"decision"`
	Notes    string `json:"notes,omitempty"`
	Settled  string `json:"settled,omitempty"`
	Context  string `json:"context,omitempty"`
	// Proposal quotes the RFC's text that no other part holds. It may hold rules,
	// so whatever shows the Decision shows it too, or says where it is.
	Proposal     string `json:"proposal,omitempty"`
	Alternatives string `json:"alternatives,omitempty"`
	Consequences string `json:"consequences,omitempty"`
	// Supplied is the body of an ADR that someone wrote whole. It takes the place
	// of every part but Notes and AppliesTo.
	Supplied string `json:"supplied,omitempty"`
	// AppliesTo is the text of the ADR's "Applies to" section.
	AppliesTo string `json:"applies_to,omitempty"`
}

// Choice is what an approver says about an RFC.
type Choice struct {
	Options  []string // letters of the chosen options
	Notes    string   // copied word for word
	Title    string   // replaces the drafted title unless empty
	Decision string   // the decision in the approver's words: the Abstract, and the Decision's opening
	ADR      string   // a whole ADR in Markdown, to write in place of the copied one; a first "# Heading" is its title
}

// Draft drafts the RFC's ADR. Unless one is supplied, it states the ruling and
// copies everything above the Resolution, except the hold paragraph, unchanged.
// It fails, in words for the approver, on a letter that the RFC lacks, and when
// it has lettered options and none is chosen.
func (r RFC) Draft(c Choice) (Draft, error) {
	source := r.sourceWithout(r.parsed().movedList())
	letters, err := r.chosenLetters(source, c.Options)
	if err != nil {
		return Draft{}, err
	}
	title, wording := strings.Join(strings.Fields(c.Title), " "), strings.TrimSpace(c.Decision)
	d := Draft{Title: cmp.Or(title, r.Title), Serves: r.Serves, Notes: strings.TrimSpace(c.Notes), AppliesTo: r.carriedPatterns(c.ADR)}
	if c.ADR == "" {
		d.copyFrom(r.Title, source, letters, wording)
		return d, nil
	}
	if wording != "" {
		return Draft{}, errors.New("a supplied ADR states its own decision; put the wording in it")
	}
	heading, body, err := readSupplied(c.ADR)
	d.Title, d.Supplied = cmp.Or(title, heading, r.Title), body
	return d, err
}

func (d *Draft) copyFrom(rfcTitle string, source drafting.Source, letters []string, wording string) {
	text := source.Place(letters)
	wording = inert(withOwnFenceLines(anyLineEnd.Replace(wording)), inADR)
	var marks, chosen, summary []string
	for _, o := range source.Options {
		if mark := "(" + o.Letter + ")"; slices.Contains(letters, o.Letter) {
			marks = append(marks, mark)
			chosen = append(chosen, embedded("Chosen: "+mark+runOn(o.Text)))
			summary = append(summary, mark+" "+firstSentence(Option(o)))
		}
	}
	if len(source.Options) == 0 && text.Decision == "" && wording == "" {
		text.Decision, text.Rest = text.Rest, ""
	}
	d.Abstract = cmp.Or(wording, enclose("On “"+strings.TrimRight(rfcTitle, ".")+"”, the choice is: ", strings.Join(summary, " "), ""), d.Title, "Approved.")
	d.Decision = cmp.Or(joinSome("\n\n", wording, strings.Join(chosen, "\n\n"), embedded(text.Decision)), d.Title)
	d.Context, d.Settled, d.Consequences = embedded(text.Context), embedded(text.Settled), embedded(text.Consequences)
	if d.Proposal = quoted(text.Rest); d.Title != rfcTitle {
		d.Proposal = enclose("Raised as “"+rfcTitle+"”:\n\n", d.Proposal, "")
	}
	opening := "The RFC gives these options:"
	if len(marks) == 1 {
		opening = marks[0] + " was chosen from these:"
	} else if len(marks) > 1 {
		opening = joinWithAnd(marks) + " were chosen from these:"
	}
	d.Alternatives = enclose(opening+"\n\n", quoted(text.Options), "")
}

// firstSentence returns an option's first sentence, with a full stop.
func firstSentence(o Option) string {
	sentence := o.Title
	if opensWithProse(o.Text) {
		sentence = strings.TrimRight(prose.FirstSentence(o.Text), ":")
	}
	if !prose.Stops(sentence) {
		sentence += "."
	}
	return sentence
}

// optionLetter reads a letter as people type it: "b", "(B)" or "b.".
func optionLetter(typed string) string { return strings.ToLower(strings.Trim(typed, "(). ")) }

func (r RFC) chosenLetters(source drafting.Source, typed []string) ([]string, error) {
	var offered, letters []string
	for _, o := range source.Options {
		offered = append(offered, o.Letter)
	}
	menu := "(" + strings.Join(offered, "), (") + ")"
	for _, t := range typed {
		letter := optionLetter(t)
		switch {
		case letter == "":
		case len(offered) == 0:
			return nil, fmt.Errorf("%s has no lettered options, so it has no option (%s); approve it without one", r.ID(), letter)
		case !slices.Contains(offered, letter):
			return nil, fmt.Errorf("%s has no option (%s); choose from %s", r.ID(), letter, menu)
		default:
			letters = append(letters, letter)
		}
	}
	if len(letters) == 0 && len(offered) > 0 {
		return nil, fmt.Errorf("%s has options; choose one or more of %s", r.ID(), menu)
	}
	return slices.Compact(slices.Sorted(slices.Values(letters))), nil
}
