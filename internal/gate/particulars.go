package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// longestTitle leaves room for the id and the act in a pull request's title.
const longestTitle = 200

// Refers reports whether the request names something elsewhere in the files,
// so that Decide needs its Elsewhere.
func (req Request) Refers() bool {
	a := req.Args
	return req.Kind == Raise || req.Kind == Deprecate || req.Kind == Amend || len(a.Supersedes)+len(a.Amends) > 0 || a.InFavourOf != 0 || a.Formalizes != ""
}

// form is what the particulars of an act are checked against.
type form struct {
	policy Policy
	record Record
	standing
	Elsewhere
}

// tidy trims what people type, and drops what only this package may set.
func tidy(a Args) Args {
	a.Wording.Title, a.Title = strings.TrimSpace(a.Wording.Title), strings.TrimSpace(a.Title)
	a.Text, a.Decision = strings.TrimSpace(a.Text), strings.TrimSpace(a.Decision)
	a.Serves, a.Thread, a.Formalizes = strings.TrimSpace(a.Serves), strings.TrimSpace(a.Thread), strings.TrimSpace(a.Formalizes)
	a.Options, a.Supersedes, a.Amends = distinct(a.Options), distinct(a.Supersedes), distinct(a.Amends)
	a.Draft, a.Pull, a.File, a.Affects, a.On = register.Draft{}, 0, ProposalFile{}, nil, ADRRef{}
	return a
}

func distinct[T cmp.Ordered](values []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func refuseField(field Field, format string, args ...any) *Refusal {
	return &Refusal{Field: field, Reason: fmt.Sprintf(format, args...)}
}

// complete checks an act's particulars, and drafts an approval's ADR.
func complete(act *Event, f form) *Refusal {
	rule := rules[act.Kind]
	excused := act.Args.InFavourOf != 0 || act.Kind == Settle && len(act.Args.Options) > 0 || act.Kind == Deprecate && f.deprecating()
	if rule.missing != "" && act.Args.Text == "" && !excused {
		return refuseField(rule.text, "%s", rule.missing)
	}
	if f.record.onADR(act.Kind) {
		return f.aimAtADR(act)
	}
	if refusal := f.checkOptions(act.Args.Options); refusal != nil {
		return refusal
	}
	switch act.Kind {
	case Raise:
		return cmp.Or(f.checkWording(*act), f.startFile(act))
	case Revise:
		return f.checkWording(*act)
	case Approve:
		return f.draft(act)
	case Withdraw:
		return f.checkFavoured(act.Args.InFavourOf)
	case Park:
		return f.checkDay(act.Args.Until, act.At)
	case Settle, Hold, Amend:
		switch entry, err := applyAlone(f.entry.Text, *act, f.target()); {
		case err != nil:
			return refuseField(rule.text, "This cannot be written to the register: %v", err)
		case entry.Text == f.entry.Text:
			return refuseField(rule.text, "%s has this very %s already, so there is nothing to record.", f.record.name(), rule.noun)
		}
	}
	return nil
}

func (f form) target() target { return f.record.target(f.policy) }

// startFile fixes the name and the text of a raise in a folder of proposals.
func (f form) startFile(act *Event) *Refusal {
	files := f.Base
	if !files.Folder {
		return nil
	}
	for _, r := range f.Records {
		for _, raise := range ofKind(r.Acts, Raise) {
			files = raise.Args.File.with(files, raise.Args.Shown) // so that each gets a name of its own
		}
	}
	contents, _, err := apply(files, *act, target{zone: f.policy.Zone})
	var entry register.RFC
	if err == nil {
		entry, err = addedFile(files, contents)
	}
	if err != nil {
		return refuseField(FieldProposal, "This cannot be written to %s: %v", files.Register, err)
	}
	act.Args.File, act.Args.Shown = fileOf(contents, entry, true), entry.Text
	return nil
}

func checkTitle(title string) *Refusal {
	switch n := utf8.RuneCountInString(title); {
	case strings.ContainsAny(title, "\r\n"):
		return refuseField(FieldTitle, "Keep the title on one line.")
	case n > longestTitle:
		return refuseField(FieldTitle, "The title has %d characters; shorten it to %d.", n, longestTitle)
	}
	return nil
}

func (f form) checkWording(act Event) *Refusal {
	wording := act.Args.Wording
	if wording.Title == "" {
		return refuseField(FieldTitle, "Give the RFC a title.")
	}
	if refusal := checkTitle(wording.Title); refusal != nil && wording.Title != f.entry.Title {
		return refusal
	}
	if strings.TrimSpace(wording.Proposal) == "" {
		return refuseField(FieldProposal, "Say what you propose.")
	}
	plain := act
	plain.Args.Thread = ""
	entry, err := applyAlone(f.entry.Text, plain, f.target())
	if err != nil && wording.AppliesTo != "" {
		plain.Args.Wording.AppliesTo = ""
		if _, without := applyAlone(f.entry.Text, plain, f.target()); without == nil {
			return refuseField(FieldAppliesTo, "%v", err)
		}
	}
	switch {
	case err != nil:
		return refuseField(FieldProposal, "This cannot be written to the register: %v", err)
	case act.Kind == Revise && entry.Text == f.entry.Text:
		return refuseField(FieldProposal, "Nothing has changed. Edit the text, or close the form.")
	}
	if act.Args.Thread != "" {
		if _, err := applyAlone("", act, f.target()); err != nil {
			return refuseField(FieldThread, "%v", err)
		}
	}
	return nil
}

func (f form) checkOptions(letters []string) *Refusal {
	for _, letter := range letters {
		if !slices.ContainsFunc(f.entry.Options(), func(o register.Option) bool { return o.Letter == letter }) {
			return refuseField(FieldOption, "%s has no option (%s).", f.record.name(), message.Excerpt(letter, 10))
		}
	}
	return nil
}

func (f form) checkDay(day string, now time.Time) *Refusal {
	if day == "" {
		return nil
	}
	if _, err := time.Parse(time.DateOnly, day); err != nil || day < f.policy.day(now) {
		return refuseField(FieldUntil, "Pick a day that is not in the past, or leave it empty.")
	}
	return nil
}

func (f form) checkFavoured(other register.RFCNumber) *Refusal {
	if other == 0 {
		return nil
	}
	if other == f.record.Number {
		return refuseField(FieldInFavourOf, "An RFC cannot be withdrawn in favour of itself.")
	}
	contents, err := register.Parse(f.Base)
	if err != nil {
		return refuseField(FieldInFavourOf, "%v", err)
	}
	entry, found := contents.RFC(other)
	switch {
	case !found:
		return refuseField(FieldInFavourOf, "%s is not in the register. If it was just raised, merge its pull request first.", other)
	case entry.State == register.Withdrawn:
		return refuseField(FieldInFavourOf, "%s is withdrawn itself.", other)
	}
	for _, r := range f.Records {
		if act, found := r.withdrawal(f.policy); found && r.Number == other {
			return refuseField(FieldInFavourOf, "%s, and that waits for its merge. Name another RFC, or have that undone.", actClause(act, other.String()))
		}
	}
	return nil
}

// withdrawal returns the record's unlanded withdrawal.
func (r Record) withdrawal(p Policy) (Event, bool) {
	if len(ofKind(r.Acts, Withdraw)) > 0 {
		if acts := ofKind(r.standing(p).decision, Withdraw); len(acts) > 0 {
			return acts[0], true
		}
	}
	return Event{}, false
}

// draft fixes the text of the ADR.
func (f form) draft(act *Event) *Refusal {
	a := &act.Args
	if refusal := checkTitle(a.Title); refusal != nil {
		return refusal
	}
	if f.promoting() {
		if refusal := agree(f.decision[0], *a); refusal != nil {
			return refusal
		}
	}
	draft, err := f.entry.Draft(register.Choice{Options: a.Options, Notes: a.Text, Title: a.Title, Decision: a.Decision})
	if err != nil {
		return refuseField(FieldOption, "%s", message.Capital(message.Sentence(err.Error())))
	}
	if a.Title == "" && !f.promoting() && f.entry.Advice(a.Options).NeedsTitle {
		return refuseField(FieldTitle, "The preferred option lost, so the RFC's title may say the opposite. Give the ADR a title that states the decision.")
	}
	a.Draft = draft
	return f.checkLinks(act)
}

// agree holds a later approval to the ADR of the first, so that a quorum is a
// quorum on one text. Only notes may be added.
func agree(first Event, later Args) *Refusal {
	a := first.Args
	differs := func(field Field, what string) *Refusal {
		return refuseField(field, "%s approved this with %s. Approve the same, or ask them to undo theirs.", first.By.Name, what)
	}
	switch {
	case !slices.Equal(a.Options, later.Options):
		return differs(FieldOption, optionWords(a.Options))
	case later.Title != "" && later.Title != a.Draft.Title:
		return differs(FieldTitle, "the title “"+a.Draft.Title+"”")
	case later.Decision != "" && message.Squeeze(later.Decision) != message.Squeeze(cmp.Or(a.Decision, a.Draft.Decision)):
		return differs(FieldDecision, "another wording of the decision")
	case !slices.Equal(a.Supersedes, later.Supersedes):
		return differs(FieldSupersedes, "other ADRs superseded")
	case !slices.Equal(a.Amends, later.Amends):
		return differs(FieldAmends, "other ADRs amended")
	case a.Formalizes != later.Formalizes:
		return differs(FieldFormalizes, cmp.Or(a.Formalizes, "nothing")+" formalized")
	case a.CloseThread && !later.CloseThread:
		return differs(FieldCloseThread, "the thread file closed")
	case !a.CloseThread && later.CloseThread:
		return differs(FieldCloseThread, "the thread file left open")
	}
	return nil
}

// checkLinks checks the ADRs and the fact that an approval names.
func (f form) checkLinks(act *Event) *Refusal {
	a := act.Args
	if !(Request{Args: a}).Refers() {
		return nil
	}
	contents, err := register.Parse(f.Base)
	if err != nil {
		return refuseField(FieldSupersedes, "%v", err)
	}
	for _, n := range slices.Concat(a.Supersedes, a.Amends) {
		field := FieldSupersedes
		if slices.Contains(a.Amends, n) {
			field = FieldAmends
		}
		switch _, found := contents.ADR(n); {
		case !found:
			return refuseField(field, "The ledger has no %s.", n)
		case field == FieldAmends && slices.Contains(a.Supersedes, n):
			return refuseField(field, "%s cannot be both superseded and amended.", n)
		}
	}
	if len(f.policy.Areas) > 0 {
		act.Args.Affects = review.ScopesOf(contents, a.affected())
	}
	if _, err := f.written(*act); err != nil {
		if a.Formalizes != "" {
			return refuseField(FieldFormalizes, "%v", err)
		}
		return refuseField(FieldSupersedes, "%v", err)
	}
	return nil
}

// written returns the record that an approval would leave on the base: an ADR, or
// the proposal's own file.
func (f form) written(act Event) (register.ADR, error) {
	if f.record.Home == homePull {
		// The entry is not on the base, which then lends only its other files.
		f.Base = f.record.File.with(f.Base, f.record.Text)
	}
	contents, err := register.Parse(f.Base)
	if err != nil {
		return register.ADR{}, err
	}
	at := f.target()
	at.adr, at.as = contents.NextADR(), 0
	f.decision = append(ofKind(f.decision, Approve), act)
	files, push, err := build(f.Base, append(f.editGroups(), f.decision), at)
	if err != nil {
		return register.ADR{}, err
	}
	if contents, err = register.Parse(files); err != nil {
		return register.ADR{}, err
	}
	if own := contents.FindADR(push.Path); at.file.IsRecord() && len(own) > 0 {
		return own[0], nil
	}
	entry, _ := push.entryIn(contents)
	adr, _ := adrOf(contents, entry)
	return adr, nil
}

// Preview returns the title, links and body of the ADR that an approval would
// write. It has no number, since another promotion may merge first. The error is
// a *Refusal.
func Preview(p Policy, r Record, base register.Files, req Request, now time.Time) (string, error) {
	req.Kind = Approve
	s := r.standing(p)
	if strings.TrimSpace(req.Args.Title) == "" && !s.promoting() && s.entry.Advice(req.Args.Options).NeedsTitle {
		req.Args.Title = "(the title that you give it)"
	}
	rest := Elsewhere{Base: base}
	act, err := Decide(p, r, rest, req, now)
	if err != nil {
		return "", err
	}
	adr, err := form{p, r, s, rest}.written(act)
	if err != nil {
		return "", refuse("The ADR cannot be shown: %v", err)
	}
	links := Args{Supersedes: adr.Supersedes, Amends: adr.Amends}.Extras()
	return message.AddParagraph("## "+adr.Title, links) + "\n\n" + adr.Body(), nil
}
