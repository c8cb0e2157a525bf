package screen

import (
	"cmp"
	"slices"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// input describes one field of a form.
type input struct {
	field       gate.Field
	label, hint string
	example     string // shows while the input is empty
	required    bool
	multiline   bool
	// given is the text that stands unless the person changes it, and first is a
	// change that the form starts with.
	given, first string
}

// sheet is a form being drawn.
type sheet struct {
	Form
	blocks []slack.Block
}

func (s *sheet) show(doc richtext.Doc) { s.blocks = append(s.blocks, doc.Blocks()...) }

func (s *sheet) add(in input, element slack.BlockElement) *slack.InputBlock {
	block := slack.NewInputBlock(string(in.field), plain(in.label, maxLabel), nil, element)
	if in.hint != "" {
		block.Hint = plain(in.hint, 2000)
	}
	block.Optional = !in.required
	s.blocks = append(s.blocks, block)
	s.Ticket.First = cmp.Or(s.Ticket.First, in.field)
	return block
}

// text adds a text input. A text that Slack's inputs cannot hold is never cut:
// the input is left out, and the text stays as it is.
func (s *sheet) text(in input) {
	text, id, edited := s.Typed.edited(in.field)
	if !edited {
		text, id = in.given, inputID(in.given)
		if !s.Typed.Has(in.field) && fits(in.first) {
			text = cmp.Or(in.first, text)
		}
	}
	if !edited && !fits(text) {
		s.blocks = append(s.blocks, aside(richtext.Text(in.label+": too long for a Slack form, so it stays as it is. "), s.editor()))
		return
	}
	element := slack.NewPlainTextInputBlockElement(nil, id)
	if in.example != "" {
		element.Placeholder = plain(in.example, 150)
	}
	element.Multiline = in.multiline
	if fits(text) {
		element.InitialValue = text
	}
	s.add(in, element)
}

func fits(text string) bool { return richtext.Length(text) <= maxInput }

func (s *sheet) editor() richtext.Run {
	if s.Ticket.Kind == gate.Approve {
		return richtext.Text("Add to it in the notes.")
	}
	return richtext.Link("Edit the file on GitHub.", cmp.Or(s.Subject.EditURL, s.Subject.URL))
}

// letters adds the choice among an RFC's options, if it has any.
func (s *sheet) letters(in input, options []register.Option, chosen []string) {
	var all, ticked []*slack.OptionBlockObject
	for _, o := range options {
		item := option(o.Letter, "("+o.Letter+") "+o.Title)
		if note := standing(o); note != "" {
			item.Description = plain(note, maxLabel)
		}
		all = append(all, item)
		if slices.Contains(chosen, o.Letter) {
			ticked = append(ticked, item)
		}
	}
	var element slack.BlockElement
	switch {
	case len(all) == 0:
		return
	case len(all) <= 10:
		boxes := slack.NewCheckboxGroupsBlockElement(ActionPreview, all...)
		boxes.InitialOptions, element = ticked, boxes
	default:
		menu := slack.NewOptionsMultiSelectBlockElement(slack.MultiOptTypeStatic, nil, ActionPreview, all...)
		menu.InitialOptions, element = ticked, menu
	}
	s.add(in, element).DispatchAction = s.Ticket.Kind == gate.Approve
}

// closeThread offers to tick the box of the RFC's thread file, if it has one.
func (s *sheet) closeThread(rfc register.RFC) {
	if rfc.Thread == "" || !s.Uses.Memory {
		return
	}
	tick := option("yes", "Close "+rfc.Thread)
	box := slack.NewCheckboxGroupsBlockElement(string(gate.FieldCloseThread), tick)
	if len(s.Typed.ticked(gate.FieldCloseThread)) > 0 || (s.Typed == nil && s.Subject.Choice.CloseThread) {
		box.InitialOptions = box.Options
	}
	s.add(input{field: gate.FieldCloseThread, label: "Thread file", hint: "Leave it open if the work goes on."}, box)
}
