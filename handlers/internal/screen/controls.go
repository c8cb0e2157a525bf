package screen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// Actions that are not the name of an act. Like those, they stand in posted
// cards and must never change.
const (
	ActionMenu    = "more" // its options' values are ACTION or ACTION:VALUE
	ActionNotes   = "approve_with_notes"
	ActionRead    = "read" // its value is a page's number, or empty
	ActionPreview = "preview"
	ActionHistory = "history"
	// ActionDecision is a select, whose options' values are REGISTER:KEY:N for the Nth ADR of a card.
	ActionDecision = "decision"
	// ActionRequestChanges is the act Object, on a change that waits for Confirm.
	ActionRequestChanges = "request_changes"
)

// control is a button or an item of the menu.
type control struct{ action, value, label string }

// offers lists the acts in the order in which they are shown.
var offers = []struct {
	kind   gate.Kind
	label  string
	button bool // or else it is in the menu
}{
	{gate.Approve, "Approve", true},
	{gate.Reactivate, "Reactivate", true},
	{gate.Undo, "Undo", true},
	{gate.Withdraw, "Withdraw", true},
	{gate.Revise, "Revise", true},
	{gate.Object, "Object", true},
	{gate.Settle, "Settle questions", false},
	{gate.Hold, "Approve and hold", false},
	{gate.Park, "Park", false},
	{gate.Amend, "Amend", false},
	{gate.Deprecate, "Deprecate", false},
}

// controls are buttons for the common acts, and a menu of the rest. A card that is
// cut has Read in full beside the note that says so.
func (s Subject) controls(rfc register.RFC, cut bool) []slack.Block {
	var elements []slack.BlockElement
	var more []control
	if !cut && (s.Text != "" || len(s.Confirms) > 0 || len(s.Decisions) == 0) {
		more = append(more, control{action: ActionRead, label: "Read in full"})
	}
	if slices.Contains(s.Acts, gate.Approve) {
		more = append(more, control{action: ActionNotes, label: "Approve with notes"})
	}
	for _, offer := range offers {
		switch {
		case !slices.Contains(s.Acts, offer.kind):
		case offer.kind == gate.Approve:
			elements = append(elements, s.approveButton(rfc, cut))
		case offer.kind == gate.Undo:
			elements = append(elements, s.undoButton())
		case offer.button, offer.kind == gate.Deprecate && s.Choice.On.ID != "":
			elements = append(elements, button(string(offer.kind), "", offer.label))
		default:
			more = append(more, control{action: string(offer.kind), label: offer.label})
		}
	}
	// What one menu cannot hold is a button, and so is what is too little for a menu.
	inMenu := min(len(more), maxMenu)
	if inMenu <= 2 {
		inMenu = 0
	}
	for _, c := range more[inMenu:] {
		elements = append(elements, button(c.action, c.value, c.label))
	}
	if inMenu > 0 {
		elements = append(elements, menu(more[:inMenu]))
	}
	if len(elements) == 0 {
		return nil
	}
	return []slack.Block{slack.NewActionBlock(s.address().blockID("acts"), elements...)}
}

// decisionControls stand below one of the card's ADRs.
func (s Subject) decisionControls(d gate.Decision) []slack.Block {
	var elements []slack.BlockElement
	if slices.Contains(s.Acts, gate.Undo) {
		elements = append(elements, s.undoButton())
	}
	if slices.Contains(s.Acts, gate.Amend) {
		elements = append(elements, button(string(gate.Amend), "", "Amend"))
	}
	if slices.Contains(s.Acts, gate.Deprecate) && d.InForce {
		elements = append(elements, button(string(gate.Deprecate), string(d.Digest), "Deprecate"))
	}
	return []slack.Block{slack.NewActionBlock(s.address().blockID("acts"), append(elements, button(ActionHistory, "", "History"))...)}
}

// undoButton appears where the last click was, so it must not work by a slip of the finger.
func (s Subject) undoButton() slack.BlockElement {
	what := "This takes back your latest unmerged ruling on it or, if you have none, the latest that another approver made."
	return button(string(gate.Undo), "", "Undo").WithConfirm(confirmation("Undo: "+s.ID()+"?", what, "Undo"))
}

// resolveMenus offer to resolve each of the first twenty objections.
func (s Subject) resolveMenus() []slack.Block {
	var all []slack.Block
	for some := range slices.Chunk(s.Objections[:min(len(s.Objections), 20)], maxMenu) {
		var items []control
		for _, o := range some {
			label := "Resolve " + richtext.Clip(o.By.Name, 25) + ": " + richtext.Markdown(o.Args.Text).String()
			items = append(items, control{string(gate.Resolve), strconv.FormatInt(o.Seq, 10), strings.Join(strings.Fields(label), " ")})
		}
		words := "Once an objection is answered, resolve it from this menu."
		if len(all) > 0 {
			words = "Later objections are in this one."
		}
		all = append(all, beside(words, menu(items), s.address().blockID("resolve"+strconv.Itoa(len(all)))))
	}
	return all
}

// menu is an overflow menu. A select would hold more, but it keeps its pick, and
// Slack may then not report the same pick again.
func menu(controls []control) slack.BlockElement {
	items := make([]*slack.OptionBlockObject, len(controls))
	for i, c := range controls {
		items[i] = option(strings.TrimSuffix(c.action+":"+c.value, ":"), c.label)
	}
	return slack.NewOverflowBlockElement(ActionMenu, items...)
}

// beside sets a control beside a few words.
func beside(words string, element slack.BlockElement, id string) slack.Block {
	return slack.NewSectionBlock(plain(words, 300), nil, slack.NewAccessory(element), slack.SectionBlockOptionBlockID(id))
}

// OneClickValue is the value of an Approve button whose confirmation names what
// the card now asks for, or "" if approving needs the form, as it does when that is
// too much for a dialog. A click that carries another value was confirmed for something else.
func OneClickValue(card gate.Card) string {
	if !card.OneClick || roomToName(card, true) < leastToName {
		return ""
	}
	return "confirmed:" + strings.Join(card.Choice.Options, ",") + ":" + fingerprint(extras(card.Choice))
}

// extras spells what an approval asks for besides its options. Within a quorum,
// that is what the first approver added.
func extras(a gate.Args) string {
	if a.Decision == "" {
		return a.Extras()
	}
	return strings.TrimSpace(a.Extras() + " The decision is reworded: " + a.Decision)
}

// awaitsConfirm reports whether a pull request on the card waits for Confirm.
func awaitsConfirm(card gate.Card) bool {
	return slices.ContainsFunc(card.Confirms, func(c gate.CardConfirm) bool { return c.Ref.Where != 0 })
}

// approvalTerms are the words of Approve's dialog before and after those that name
// what is approved. They are never shortened.
func approvalTerms(card gate.Card, cut bool) (before, after string) {
	if awaitsConfirm(card) {
		before = "This does not confirm the pull request below. "
	}
	if card.SinceHold.Before != card.SinceHold.After {
		before += "It has changed since the hold, as the card shows. "
	}
	if more := extras(card.Choice); more != "" {
		after = " " + message.Sentence(more)
	}
	if cut {
		after += " That covers the text that the card leaves out."
	}
	return before, after
}

// leastToName is the least room in which a dialog can name what is approved.
const leastToName = 60

func roomToName(card gate.Card, cut bool) int {
	before, after := approvalTerms(card, cut)
	return maxConfirm - richtext.Length(before+"."+after)
}

func (s Subject) approveButton(rfc register.RFC, cut bool) slack.BlockElement {
	label := "Approve"
	if s.State == gate.CardHeld {
		label = "Promote now"
	}
	approve := button(string(gate.Approve), OneClickValue(s.Card), label)
	// Beside a pull request that waits for Confirm, that is the button to press.
	if len(s.Objections) == 0 && !awaitsConfirm(s.Card) {
		approve.WithStyle(slack.StylePrimary)
	}
	if approve.Value == "" {
		return approve
	}
	room := roomToName(s.Card, cut)
	var chosen []string
	for _, o := range rfc.Options() {
		if slices.Contains(s.Choice.Options, o.Letter) {
			chosen = append(chosen, "("+o.Letter+") "+richtext.Clip(o.Title, max(2, (room-20)/len(s.Choice.Options)-10)))
		}
	}
	what := "Approve it as proposed: " + s.Title
	if len(chosen) > 0 {
		what = "Approve it with option " + strings.Join(chosen, " and ")
	}
	what = richtext.Clip(what, room)
	before, after := approvalTerms(s.Card, cut)
	if after != "" {
		what = message.Sentence(what)
	}
	return approve.WithConfirm(confirmation(label+": "+s.ID()+"?", before+what+after, label))
}

func confirmation(title, text, yes string) *slack.ConfirmationBlockObject {
	return slack.NewConfirmationBlockObject(plain(title, 100), plain(text, maxConfirm), plain(yes, 30), plain("Cancel", 30))
}
