package screen

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Ticket is what a form carries there and back, unseen.
type Ticket struct {
	Kind    gate.Kind `json:"kind"`
	Address string    `json:"address"`
	Token   string    `json:"token"`
	// Channel is where the form was opened, for private answers.
	Channel string `json:"channel,omitempty"`
	// Away is set when it was opened from a private copy of the card, which will
	// not show the result.
	Away bool `json:"away,omitempty"`
	// Source is the URL of the message that an RFC is raised from.
	Source string `json:"source,omitempty"`
	// First is the form's first input, which takes errors that have no other place.
	First gate.Field `json:"first,omitempty"`
	// Ticked are the options of an approval when its form was last drawn, and Worded
	// those that its title and decision were written for.
	Ticked []string              `json:"ticked,omitempty"`
	Worded map[gate.Field]Worded `json:"worded,omitempty"`
}

// ParseTicket reads a form's private metadata.
func ParseTicket(metadata string) (Ticket, Address, bool) {
	var ticket Ticket
	err := json.Unmarshal([]byte(metadata), &ticket)
	address, ok := ParseAddress(ticket.Address)
	return ticket, address, ok && err == nil
}

// Form is a form for one act.
type Form struct {
	Ticket  Ticket
	Subject Subject
	Uses    register.Uses
	// Typed is what the inputs hold, when an open form is drawn again.
	Typed Values

	// Raise: the first words, and the registers to choose among if there are several.
	Start     register.Wording
	Registers []Register
	// Approve: whether the ledger has ADRs to supersede, and the ADR as it would
	// be written or else why there is none to show.
	HasADRs            bool
	Preview, NoPreview string
	// ADR is what the act is on, if that is not the RFC.
	ADR register.ADR
	// Overtaken is set when the RFC moved on while the form was open.
	Overtaken *Overtaken
}

// Overtaken says how an RFC moved on. Its text may have changed in ways that are
// not known, and Diff is then empty.
type Overtaken struct {
	Reworded bool
	Diff     message.Diff
}

// Register is a register as people choose it.
type Register struct{ ID, Name, Repo string }

var forms = map[gate.Kind]struct {
	verb string
	draw func(*sheet, register.RFC)
}{
	gate.Raise:     {"Raise", (*sheet).raise},
	gate.Revise:    {"Revise", (*sheet).revise},
	gate.Approve:   {"Approve", (*sheet).approve},
	gate.Withdraw:  {"Withdraw", (*sheet).withdraw},
	gate.Settle:    {"Settle", (*sheet).settle},
	gate.Hold:      {"Hold", (*sheet).hold},
	gate.Park:      {"Park", (*sheet).park},
	gate.Amend:     {"Amend", (*sheet).amend},
	gate.Deprecate: {"Deprecate", (*sheet).deprecate},
	gate.Object:    {"Object", (*sheet).object},
}

// HasForm reports whether an act is asked for through a form.
func HasForm(kind gate.Kind) bool {
	_, ok := forms[kind]
	return ok
}

// View draws the form of an act that has one.
func (f Form) View() slack.ModalViewRequest {
	s, form := sheet{Form: f}, forms[f.Ticket.Kind]
	if at, _ := ParseAddress(f.Ticket.Address); f.Ticket.Kind == gate.Object && at.Ref.Where != 0 {
		form.verb, form.draw = "Request changes", (*sheet).requestChanges
	}
	id, name := f.Subject.shortID(), f.Subject.Title
	if f.ADR.Text != "" {
		id, name = f.ADR.ID(), f.ADR.Title
	}
	title, about := "Raise an RFC", f.Subject.Origin
	if f.Ticket.Kind != gate.Raise {
		title, about = form.verb+": "+id, strings.TrimPrefix(about+" · "+name, " · ")
	}
	if richtext.Length(title) > maxTitle {
		title, about = form.verb, id+": "+about
	}
	if about != "" {
		s.show(heading(richtext.Clip(about, 400)))
	}
	if f.Overtaken != nil {
		s.overtaken()
	}
	s.Ticket.First = ""
	form.draw(&s, f.Subject.RFC())

	view := modal(title, s.blocks)
	view.Submit, view.Close = plain(form.verb, maxTitle), plain("Cancel", maxTitle)
	view.CallbackID = string(f.Ticket.Kind)
	ticket, _ := json.Marshal(s.Ticket) // of strings alone, so it cannot fail
	view.PrivateMetadata = string(ticket)
	return view
}

func (s *sheet) overtaken() {
	s.show(titled("Changed while this form was open, so nothing is recorded yet", lines(s.Subject.Status...).Start(1200)))
	switch diff := changes(s.Overtaken.Diff); {
	case len(diff) > 0:
		s.show(fit(diff, 6000, restOnCard))
	case s.Overtaken.Reworded && s.ADR.Text == "":
		s.show(titled("It now reads", fit(s.Subject.markdown(s.Subject.RFC().Body()), 6000, restOnCard)))
	}
}

const optionsHint = "Letter them (a), (b), … and mark one **Recommended.** so that one click can approve it."

func (s *sheet) raise(register.RFC) {
	if !fits(s.Start.Proposal) {
		s.show(prose("That message is too long for a Slack form. Sum it up here; the RFC will link to it."))
	}
	s.text(input{field: gate.FieldTitle, label: "Title", required: true, first: s.Start.Title})
	s.text(input{field: gate.FieldProposal, label: "Proposal", required: true, multiline: true, first: s.Start.Proposal,
		hint: "What would change, and what a decision would commit you to. Markdown works."})
	s.text(input{field: gate.FieldOptions, label: "Options", multiline: true, hint: optionsHint})
	s.appliesTo("")
	if s.Uses.Serves {
		s.text(input{field: fieldServes, label: "Serves", hint: "The id of the vision that this serves."})
	}
	if s.Uses.Thread {
		s.text(input{field: gate.FieldThread, label: "Thread", hint: "The id of the thread file that tracks the work."})
	}
	if len(s.Registers) > 0 {
		var all []*slack.OptionBlockObject
		for _, r := range s.Registers[:min(len(s.Registers), 100)] {
			all = append(all, option(r.ID, r.Name+" ("+r.Repo+")"))
		}
		s.add(input{field: FieldRegister, label: "Register", required: true},
			slack.NewOptionsSelectBlockElement(slack.OptTypeStatic, nil, string(FieldRegister), all...))
	}
	s.blocks = append(s.blocks, aside(richtext.Text("Slack allows 3,000 characters in a field. Need more? "), s.editor()))
}

func (s *sheet) revise(rfc register.RFC) {
	current := rfc.Wording()
	if s.Overtaken != nil {
		saving := message.Diff{Before: whole(current), After: whole(s.Typed.Wording(current))}
		s.show(titled("Submitting now would make these changes to the new text", fit(changes(saving), 12000, "The fields below have your whole text.")))
	}
	s.text(input{field: gate.FieldTitle, label: "Title", required: true, given: current.Title})
	s.text(input{field: gate.FieldProposal, label: "Proposal", required: true, multiline: true, given: current.Proposal})
	s.text(input{field: gate.FieldOptions, label: "Options", multiline: true, given: current.Options, hint: optionsHint})
	s.appliesTo(current.AppliesTo)
	var others []string // the sections that no field holds
	for _, p := range rfc.Passages() {
		if p.Lead != "" && p.Lead != "Proposal" && !strings.EqualFold(p.Lead, "Applies to") && !p.InOptions && !strings.Contains(current.Proposal, strings.TrimSpace(p.Text)) {
			others = append(others, p.Lead)
		}
	}
	if len(others) > 0 {
		s.blocks = append(s.blocks, aside(richtext.Text("This form leaves "+richtext.Clip(message.And(others), 200)+" unchanged. "), s.editor()))
	}
}

func (s *sheet) appliesTo(given string) {
	s.text(input{field: gate.FieldAppliesTo, label: "Applies to", given: given,
		hint: "The paths, globs or areas that a decision would govern, such as billing/**, api/orders.go"})
}

func whole(w register.Wording) string {
	text := w.Title + "\n\n" + w.Proposal + "\n\n" + w.Options
	if w.AppliesTo != "" {
		text += "\n\nApplies to: " + w.AppliesTo
	}
	return text
}

// lastSettled is the newest round of answers, which the next ruling builds on.
func (s *sheet) lastSettled(rfc register.RFC) richtext.Doc {
	for _, part := range slices.Backward(s.Subject.sections(rfc.Passages())) {
		if strings.HasPrefix(part.label, "Settled") {
			return fit(part.whole(), 3000, restOnCard)
		}
	}
	return nil
}

func (s *sheet) reason(label, hint string) {
	s.text(input{field: gate.FieldReason, label: label, hint: hint, required: true, multiline: true})
}

func (s *sheet) withdraw(rfc register.RFC) {
	hint := "The entry stays in the register, with this reason."
	if s.Subject.File.Unruled {
		hint = "It is written in the file. Where the folder's files have no status, it is posted on the pull request, whose check stays red."
	}
	s.reason("Reason", hint)
	s.text(input{field: gate.FieldInFavourOf, label: "In favour of", hint: "The RFC that this one is folded into, such as 12."})
	s.closeThread(rfc)
}

func (s *sheet) settle(rfc register.RFC) {
	s.show(titled("Open questions", fit(s.Subject.markdown(rfc.OpenQuestions()), 10000, restOnCard)))
	s.show(s.lastSettled(rfc))
	s.text(input{field: gate.FieldNotes, label: "What is settled", required: true, multiline: true,
		hint: "It is added to the RFC with your name and the date. The RFC stays open."})
	s.letters(input{field: gate.FieldOption, label: "Option, for now"}, rfc.Options(), nil)
}

func (s *sheet) hold(register.RFC) {
	s.reason("Approved, but held until", "What must ship first. Name pull requests, such as #42, to be asked again when they merge.")
}

func (s *sheet) park(register.RFC) {
	s.reason("Reason", "Why not now, and what would bring it back.")
	s.add(input{field: gate.FieldUntil, label: "Ask again on"}, slack.NewDatePickerBlockElement(string(gate.FieldUntil)))
}

func (s *sheet) amend(register.RFC) {
	to := "the RFC and to each of its ADRs that the ledger has."
	if s.ADR.Text != "" {
		to = "the ADR."
		s.showADR()
	}
	s.text(input{field: gate.FieldNotes, label: "Note", required: true, multiline: true, hint: "It is added, with your name and the date, to " + to})
}

func (s *sheet) showADR() {
	if s.ADR.Text != "" {
		s.show(fit(richtext.Markdown(s.ADR.Body()), 6000, restOnGitHub))
	}
}

func (s *sheet) deprecate(register.RFC) {
	s.showADR()
	if reasons := s.Subject.Choice.Text; reasons != "" {
		s.show(titled("The reason so far", fit(richtext.Markdown(reasons), 4000, restOnCard)))
		s.text(input{field: gate.FieldReason, label: "Add to it", multiline: true})
		return
	}
	s.reason("Why it no longer holds", "The ADR stays in the ledger, marked deprecated, with this reason. To replace it instead, raise an RFC that supersedes it.")
}

func (s *sheet) object(register.RFC) {
	s.reason("Your concern", "The author is told. It blocks promotion until you or an approver resolve it.")
}

func (s *sheet) requestChanges(register.RFC) {
	s.reason("What should change", "The author is told, and your words are also posted on the pull request. "+
		"This is an objection: it stands until you or an approver resolve it.")
}
