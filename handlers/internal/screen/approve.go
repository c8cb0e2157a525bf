package screen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// approve draws the choice, what to know before making it, and the ADR. Fields
// that most approvals leave empty come last.
func (s *sheet) approve(rfc register.RFC) {
	first, chosen := s.Subject.Choice, s.Chosen().Options
	if s.Typed == nil {
		s.Ticket.Ticked = chosen
	}
	advice, ownRecord := rfc.Advice(chosen), s.Subject.File.IsRecord()
	s.show(fit(s.Subject.sinceHold(), 6000, restOnCard))
	for _, part := range s.Subject.sections(rfc.Passages()) {
		if part.options && (!ownRecord || len(rfc.Options()) > 0) {
			s.show(fit(part.whole(), 8000, restOnCard))
		}
	}
	s.show(s.lastSettled(rfc))
	if advice.LetteringSlip != "" {
		s.show(warning(advice.LetteringSlip).Start(600))
	}
	s.letters(input{field: gate.FieldOption, label: "Option to approve", required: true}, rfc.Options(), chosen)
	if ownRecord {
		s.show(s.quoting("It still has open questions. Answer them in the notes, or they stay open.", advice.OpenQuestions))
	} else {
		s.show(s.quoting("It still has open questions. Answer them in the notes, or the ADR records them as open.", advice.OpenQuestions))
		s.show(s.quoting("The ADR leaves out these rounds, logged under Resolution. Put what still holds in the notes.", advice.LeftOut))
	}
	if advice.Long && !ownRecord {
		s.blocks = append(s.blocks, aside(richtext.Text(fmt.Sprintf("This RFC is long, and the ADR will quote all of it. For a shorter one, its author can "+
			"write the ADR and run rfcgate promote %s --adr-file FILE in a pull request, which you then confirm.", s.Subject.ID()))))
	}
	if advice.InvitesWording {
		// An approval that joins an earlier one has that one's title.
		joins := s.Subject.OneClick && slices.Equal(chosen, first.Options)
		s.wording(rfc, advice.NeedsTitle && !joins)
	}

	title, record, notes := "The ADR as it will be written", "the ADR above", "They go into the ADR word for word."
	if ownRecord {
		title, record, notes = "What the approval writes", "the above", "They go into the file's Resolution word for word."
	}
	s.blocks = append(s.blocks, slack.NewDividerBlock(), header(title))
	switch resolution := strings.LastIndex(s.Preview, "\n**Resolution.**"); {
	case ownRecord && resolution >= 0:
		s.show(prose("The file is the record, and its text stays as it is. It gets its number and status where the folder has those, and ends with:"))
		s.show(fit(s.Subject.markdown(s.Preview[resolution:]).Quoted(), 15000, "The pull request will have the rest."))
	case s.Preview != "":
		s.show(fit(s.Subject.markdown(s.Preview), 15000, "The pull request will have the whole ADR, and you can undo until it merges."))
	case len(chosen) == 0 && len(rfc.Options()) > 0:
		s.show(prose("Tick an option to see it."))
	default:
		s.show(prose(s.NoPreview).Start(1000))
	}

	s.blocks = append(s.blocks, slack.NewDividerBlock(), aside(richtext.Text("The rest is optional: Approve records "+record+".")))
	s.text(input{field: gate.FieldNotes, label: "Notes", multiline: true, first: first.Text, hint: notes})
	if !advice.InvitesWording {
		s.wording(rfc, false)
	}
	if s.HasADRs {
		s.text(input{field: gate.FieldSupersedes, label: "Supersedes", first: numbers(first.Supersedes), example: "Decisions that this one replaces, such as 7, 9"})
		s.text(input{field: gate.FieldAmends, label: "Amends", first: numbers(first.Amends), example: "Decisions that this one changes in part"})
	}
	if s.Uses.Memory {
		s.text(input{field: gate.FieldFormalizes, label: "Formalizes", first: first.Formalizes, example: "The id of a fact in memory/continuity.md"})
	}
	s.closeThread(rfc)
	s.blocks = append(s.blocks, slack.NewActionBlock("", button(ActionPreview, "", "Refresh the preview")))
}

// quoting is a warning about some of the RFC's text, or nothing if there is none.
func (s *sheet) quoting(words, text string) richtext.Doc {
	if text == "" {
		return nil
	}
	return slices.Concat(warning(words), fit(s.Subject.markdown(text).Quoted(), 3000, restOnCard))
}

// wording adds the approver's own title and decision.
func (s *sheet) wording(rfc register.RFC, needsTitle bool) {
	title := input{field: gate.FieldTitle, label: "Title of the ADR", first: s.Subject.Choice.Title, example: rfc.Title,
		hint: "State the decision. Left empty, the RFC's title stands."}
	decision := "One line in your own words. It opens the ADR's Decision."
	if s.Subject.File.IsRecord() {
		title.label, title.hint = "Decided as", "A title that states the decision. It goes into the Resolution; the file keeps its own."
		decision = "One line in your own words. It goes into the Resolution."
	}
	if needsTitle {
		title.required, title.example = true, ""
		title.hint = "The preferred option lost, so the RFC's title may say the opposite. State what was decided."
	}
	if field, doubt := s.StaleWording(); field != "" {
		s.show(warning(doubt))
	}
	s.text(title)
	s.text(input{field: gate.FieldDecision, label: "Decision", multiline: true, first: s.Subject.Choice.Decision,
		hint: decision})
}

// Chosen is what an approval's form holds, as far as it can be read. A new form
// holds what the card asks for, or else the option that the RFC prefers.
func (f Form) Chosen() gate.Args {
	if f.Typed != nil {
		return gate.Args{Options: f.Typed.ticked(gate.FieldOption)}
	}
	args := f.Subject.Choice
	preferred := slices.DeleteFunc(f.Subject.RFC().Options(), func(o register.Option) bool { return !o.Preferred })
	if len(args.Options) == 0 && len(preferred) == 1 {
		args.Options = []string{preferred[0].Letter}
	}
	return args
}

// Worded says which options were ticked when a person wrote a field's text.
type Worded struct {
	Text    string   `json:"text"` // its fingerprint
	Options []string `json:"options"`
}

// ownWording lists the fields whose text depends on the option.
var ownWording = []gate.Field{gate.FieldDecision, gate.FieldTitle}

// NoteWording records in the ticket what the title and the decision were written
// for. Slack reports every tick, so text that first comes with one was typed before it.
func (f *Form) NoteWording(byTick bool) {
	now := f.Typed.ticked(gate.FieldOption)
	then := now
	if byTick && len(f.Ticket.Ticked) > 0 {
		then = f.Ticket.Ticked
	}
	worded := map[gate.Field]Worded{}
	for _, field := range ownWording {
		text, _, _ := f.Typed.edited(field)
		switch was := f.Ticket.Worded[field]; {
		case strings.TrimSpace(text) == "":
		case was.Text == fingerprint(text) && len(was.Options) > 0:
			worded[field] = was
		default:
			worded[field] = Worded{fingerprint(text), then}
		}
	}
	f.Ticket.Ticked, f.Ticket.Worded = now, worded
}

// StaleWording returns a field whose text was written for other options than
// those ticked now, if there is one, and what to ask about it.
func (f Form) StaleWording() (_ gate.Field, doubt string) {
	now := f.Typed.ticked(gate.FieldOption)
	for _, field := range ownWording {
		text, _, _ := f.Typed.edited(field)
		if was := f.Ticket.Worded[field]; was.Text == fingerprint(text) && len(was.Options) > 0 && len(now) > 0 && !slices.Equal(was.Options, now) {
			return field, fmt.Sprintf("You wrote this %s for (%s), and have now ticked (%s). Does its wording still fit?",
				field, strings.Join(was.Options, "), ("), strings.Join(now, "), ("))
		}
	}
	return "", ""
}

func numbers(adrs []register.ADRNumber) string {
	ids := make([]string, len(adrs))
	for i, adr := range adrs {
		ids[i] = adr.String()
	}
	return strings.Join(ids, ", ")
}
