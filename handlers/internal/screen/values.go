package screen

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// Inputs that no refusal of the gate's is about.
const (
	FieldRegister gate.Field = "register"
	fieldServes   gate.Field = "serves"
)

// Values are what a form's inputs hold, by block id and action id.
type Values map[string]map[string]struct {
	Value    string                    `json:"value"`
	Date     string                    `json:"selected_date"`
	Selected slack.OptionBlockObject   `json:"selected_option"`
	Several  []slack.OptionBlockObject `json:"selected_options"`
}

// Has reports whether the form has this input.
func (v Values) Has(field gate.Field) bool { return len(v[string(field)]) > 0 }

// Any returns one of the form's inputs.
func (v Values) Any() gate.Field {
	for id := range v {
		return gate.Field(id)
	}
	return ""
}

// Text returns what was typed or picked.
func (v Values) Text(field gate.Field) string {
	for _, input := range v[string(field)] {
		return cmp.Or(input.Value, input.Date, input.Selected.Value)
	}
	return ""
}

func (v Values) ticked(field gate.Field) []string {
	var values []string
	for _, input := range v[string(field)] {
		for _, option := range input.Several {
			values = append(values, option.Value)
		}
	}
	return values
}

// inputID is the action id of a text input that we fill with given. It tells
// later whether the person changed the text. And since Slack keeps what an input
// holds only while its id stays, a new text of ours replaces an untouched one.
func inputID(given string) string {
	return "text-" + fingerprint(strings.TrimSpace(strings.ReplaceAll(foldEmoji(given), "\r\n", "\n")))
}

func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// edited returns an input's text and action id, if the person changed it.
func (v Values) edited(field gate.Field) (text, id string, ok bool) {
	for id, input := range v[string(field)] {
		if id != inputID(input.Value) {
			return input.Value, id, true
		}
	}
	return "", "", false
}

// Wording is the text of a raise or a revision. What the person left alone, or
// the form had no room for, is as in current.
func (v Values) Wording(current register.Wording) register.Wording {
	for field, text := range map[gate.Field]*string{
		gate.FieldTitle: &current.Title, gate.FieldProposal: &current.Proposal, gate.FieldOptions: &current.Options,
	} {
		if typed, _, ok := v.edited(field); ok {
			if *text = restoreEmoji(typed, *text); field != gate.FieldTitle {
				*text = richtext.WithMarkdownLinks(*text)
			}
		}
	}
	if typed, _, ok := v.edited(gate.FieldAppliesTo); ok && strings.TrimSpace(typed)+current.AppliesTo != "" {
		current.AppliesTo = cmp.Or(strings.TrimSpace(typed), register.NoPatterns)
	}
	return current
}

// WithoutPrefix takes a folder's prefix off the ids that the fields hold. There,
// RFC-0068 may be a decision, and ADR-0019 a proposal.
func (v Values) WithoutPrefix(file gate.ProposalFile) Values {
	if !file.IsRecord() {
		return v
	}
	bare, ids := maps.Clone(v), strings.NewReplacer(file.Prefix+"-", "", file.Prefix, "")
	for _, field := range []gate.Field{gate.FieldSupersedes, gate.FieldAmends, gate.FieldInFavourOf} {
		bare[string(field)] = maps.Clone(v[string(field)])
		for id, input := range v[string(field)] {
			input.Value = ids.Replace(strings.ToUpper(input.Value))
			bare[string(field)][id] = input
		}
	}
	return bare
}

// Args reads a form. It refuses only what cannot be read; the gate judges the
// rest. current is the RFC's wording, for a revision.
func (v Values) Args(kind gate.Kind, current register.Wording) (gate.Args, error) {
	args := gate.Args{
		Serves:      strings.TrimSpace(v.Text(fieldServes)),
		Thread:      strings.TrimSpace(v.Text(gate.FieldThread)),
		Options:     v.ticked(gate.FieldOption),
		Text:        richtext.WithMarkdownLinks(cmp.Or(v.Text(gate.FieldNotes), v.Text(gate.FieldReason))),
		Formalizes:  strings.TrimSpace(v.Text(gate.FieldFormalizes)),
		CloseThread: len(v.ticked(gate.FieldCloseThread)) > 0,
		Until:       v.Text(gate.FieldUntil),
	}
	var err error
	switch kind {
	case gate.Raise, gate.Revise:
		args.Wording = v.Wording(current)
	case gate.Withdraw:
		args.InFavourOf, err = v.rfc(gate.FieldInFavourOf)
	case gate.Approve:
		args.Title, _, _ = v.edited(gate.FieldTitle)
		args.Decision, _, _ = v.edited(gate.FieldDecision)
		args.Decision = richtext.WithMarkdownLinks(args.Decision)
		if args.Supersedes, err = v.adrs(gate.FieldSupersedes); err == nil {
			args.Amends, err = v.adrs(gate.FieldAmends)
		}
	}
	return args, err
}

func (v Values) rfc(field gate.Field) (register.RFCNumber, error) {
	text := strings.TrimSpace(v.Text(field))
	number, ok := register.ParseRFCNumber(text)
	if !ok && text != "" {
		return 0, &gate.Refusal{Field: field, Reason: "Give one RFC's number, such as 12 or RFC-0012."}
	}
	return number, nil
}

func (v Values) adrs(field gate.Field) ([]register.ADRNumber, error) {
	var numbers []register.ADRNumber
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", ";", " ").Replace(v.Text(field))) {
		if strings.EqualFold(word, "and") || strings.EqualFold(word, "ADR") {
			continue
		}
		number, ok := register.ParseADRNumber(word)
		if !ok {
			return nil, &gate.Refusal{Field: field, Reason: "Give ADRs by number, such as 7, 9 or ADR-0007."}
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
