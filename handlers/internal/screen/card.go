package screen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// A card shows this many objections and asks. Read in full shows them all.
const maxObjections, maxAsks = 3, 3

// Subject is an RFC to draw.
type Subject struct {
	gate.Card
	Register reconcile.RegisterID
	// Origin names its register, where the reader could think of another.
	Origin string
	// Link leads to its posted card, if it has one.
	Link string
}

// ID is the RFC's id, or the ADR's on the card of an ADR that has no RFC.
func (s Subject) ID() string {
	switch {
	case s.Number != 0:
		return s.Number.String()
	case len(s.ADRs) > 0:
		return s.ADRs[0].String()
	}
	return "ADR"
}

func (s Subject) name() string { return s.ID() + ": " + s.Title }

func (s Subject) address() Address { return Address{s.Register, s.Ref} }

// RFC parses the card's entry. It is zero where the card has none.
func (s Subject) RFC() register.RFC {
	rfc, _ := register.ParseRFC(s.Text)
	return rfc
}

var marks = map[gate.CardState]string{
	gate.CardOpen: "💬", gate.CardWaiting: "⏳", gate.CardHeld: "✋", gate.CardParked: "💤",
	gate.CardPromoted: "✅", gate.CardWithdrawn: "🚫", gate.CardDropped: "🚫",
}

// By reports whether this person is one of its authors.
func (s Subject) By(user gate.UserID) bool {
	return slices.ContainsFunc(s.Authors, func(p gate.Person) bool { return p.ID == user })
}

// Card draws an RFC's message.
func Card(s Subject) Message {
	rfc := s.RFC()
	all := []slack.Block{header(s.name())}
	if richtext.Length(s.name()) > maxHeader {
		all = append([]slack.Block{header(s.ID())}, richtext.Of(richtext.Prose, richtext.Bold(richtext.Clip(s.Title, 400))).Blocks()...)
	}
	all = append(all, blocks(s.status().Start(1200), s.grounds(rfc), s.summary(rfc), lines(s.Related).Start(600))...)
	all = append(all, s.byline(rfc)...)
	all = slices.Concat(all, s.objections(maxObjections, 220).Blocks(), s.resolveMenus(), s.sinceHold().Start(1000).Blocks())
	all = append(all, s.controls(rfc, control{action: ActionRead, label: "Read in full"})...)
	for i, ask := range s.Confirms[:min(len(s.Confirms), maxAsks)] {
		all = append(all, slack.NewDividerBlock())
		all = append(all, asked(ask).Start(2100/min(len(s.Confirms), maxAsks)).Blocks()...)
		confirm := button(string(gate.Confirm), "", "Confirm").WithStyle(slack.StylePrimary).
			WithConfirm(confirmation("Confirm this change?", ask.Line.String(), "Confirm"))
		all = append(all, slack.NewActionBlock(Address{s.Register, ask.Ref}.blockID(fmt.Sprint("confirm", i)), confirm))
	}
	if more := len(s.Confirms) - maxAsks; more > 0 {
		all = append(all, aside(richtext.Text(fmt.Sprintf("%d more will show here once these are dealt with.", more))))
	}
	text := s.name()
	if s.Origin != "" {
		text = s.Origin + " " + text
	}
	return Message{Text: slices.Concat(prose(text+" ·"), s.status()).Mrkdwn(1000), Blocks: all}
}

// PrivateCard is a copy of a card for one person, under a note that may be empty.
func PrivateCard(s Subject, note string) Message {
	s.Notify = ""
	card := Card(s)
	card.Blocks = append(prose(note).Blocks(), card.Blocks...)
	return card
}

func (s Subject) status() richtext.Doc {
	doc := lines(s.Status...)
	if len(doc) > 0 {
		doc[0].Runs = append([]richtext.Run{richtext.Text(marks[s.State] + " ")}, doc[0].Runs...)
	}
	if s.Notify != "" {
		mention := richtext.Run{Group: s.Notify}
		if !strings.HasPrefix(s.Notify, "S") {
			mention = richtext.Run{User: s.Notify}
		}
		doc = append(doc, richtext.Of(richtext.Line, richtext.Text("For "), mention)...)
	}
	return doc
}

// summary is the start of the proposal and, while they matter, the options.
func (s Subject) summary(rfc register.RFC) richtext.Doc {
	switch {
	case rfc.Text == "":
		return nil
	case s.State.Ended():
		return markdown(rfc.Wording().Proposal, 350)
	}
	return slices.Concat(markdown(rfc.Wording().Proposal, 700), options(rfc, 1400), lastSettled(rfc))
}

// stamp is how the bot opens a ruling's paragraph; the status says as much.
var stamp = regexp.MustCompile(`^(?:\*\*Reviewed and approved [^*]*\*\* (?:Promotion is held: )?|(?:Parked|Withdrawn) \([^()]*\)[:,]? (?:until \d{4}-\d\d-\d\d, )?)`)

// grounds quotes why the RFC is held, parked or withdrawn.
func (s Subject) grounds(rfc register.RFC) richtext.Doc {
	var text string
	switch {
	case rfc.Text == "" || s.State == gate.CardWaiting && !slices.Contains(s.Acts, gate.Withdraw):
		// A decision is on its way, and ends whatever stands.
	case rfc.State == register.Open:
		text = rfc.Hold()
	case rfc.State != register.Promoted:
		text = rfc.Ruling()
	}
	return markdown(stamp.ReplaceAllString(text, ""), 300).Quoted()
}

// lastSettled is the newest round of answers, which the next ruling builds on.
func lastSettled(rfc register.RFC) richtext.Doc {
	for _, section := range slices.Backward(rfc.Sections()) {
		if strings.HasPrefix(section.Lead, "Settled") {
			return titled(richtext.Clip(section.Lead, 80), markdown(section.Body, 300))
		}
	}
	return nil
}

// options gives each option an equal share of limit.
func options(rfc register.RFC, limit int) richtext.Doc {
	lettered := rfc.Options()
	if len(lettered) == 0 {
		return titled("Options", markdown(rfc.Wording().Options, limit/3))
	}
	var doc richtext.Doc
	for _, o := range lettered {
		item := []richtext.Run{richtext.Bold("(" + o.Letter + ") ")}
		if note := standing(o); note != "" {
			item = append(item, richtext.Italic(note+": "))
		}
		share := min(limit/5, limit/len(lettered)-60)
		if share < 120 {
			item = append(item, richtext.Text(richtext.Clip(o.Title, max(share, 20))))
		} else {
			item = append(item, markdown(o.Text, share).Runs()...)
		}
		doc = append(doc, richtext.Of(richtext.Line, item...)...)
	}
	return titled("Options", doc.Start(limit+300))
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

// source finds the message that an RFC was raised from, on its status line.
var source = regexp.MustCompile(`\A.*\n.*\*\*Source:\*\* <([^<>\s]{1,250})>`)

func (s Subject) byline(rfc register.RFC) []slack.Block {
	var parts []richtext.Run
	add := func(runs ...richtext.Run) {
		if len(parts) > 0 {
			parts = append(parts, richtext.Text(" · "))
		}
		parts = append(parts, runs...)
	}
	if s.Origin != "" {
		add(richtext.Text(s.Origin))
	}
	if rfc.Raised != "" {
		add(richtext.Text("Raised " + rfc.Raised))
	}
	for i, who := range s.Authors[:min(len(s.Authors), 5)] {
		name := richtext.Run{Text: richtext.Clip(who.Name, 40), User: string(who.ID)}
		if i == 0 {
			add(richtext.Text("Written or revised by "), name)
		} else {
			parts = append(parts, richtext.Text(", "), name)
		}
	}
	if s.URL != "" {
		add(richtext.Link("Read on GitHub", s.URL))
	}
	if match := source.FindStringSubmatch(rfc.Text); match != nil && richtext.Host(match[1]) != "" {
		add(richtext.Link("Raised from "+richtext.Host(match[1]), match[1]))
	}
	if s.Link != "" {
		add(richtext.Link("Discussion", s.Link))
	}
	if len(parts) == 0 {
		return nil
	}
	return []slack.Block{aside(parts...)}
}

func (s Subject) objections(most, each int) richtext.Doc {
	var doc richtext.Doc
	for _, o := range s.Objections[:min(len(s.Objections), most)] {
		name := richtext.Bold(richtext.Clip(o.By.Name, 40) + " objects: ")
		doc = append(doc, richtext.Of(richtext.Quote, append([]richtext.Run{name}, markdown(o.Args.Text, each).Runs()...)...)...)
	}
	return doc
}

func (s Subject) sinceHold() richtext.Doc {
	return titled("Changed since it was approved", changes(s.SinceHold))
}

func asked(ask gate.CardConfirm) richtext.Doc {
	return slices.Concat(richtext.Of(richtext.Prose, runs(ask.Line)...), changes(ask.Diff), richtext.Markdown(ask.Quote).Quoted())
}
