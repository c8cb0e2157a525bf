package screen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

const (
	maxBody     = 2600 // the weight of the RFC's text on a card
	maxEnded    = 1000 // the same, once the RFC is decided or gone
	maxConfirms = 3
)

// Subject is an RFC to draw.
type Subject struct {
	gate.Card
	Register reconcile.RegisterID
	// Origin names its register, where the reader could think of another.
	Origin string
	// Link leads to its posted card, if it has one.
	Link string
}

// ID is what the RFC is called. A card without one is that of an ADR, or of a change
// to a file that has no id.
func (s Subject) ID() string {
	switch {
	case s.Name() != "":
		return s.Name()
	case len(s.ADRs) > 0:
		return s.ADRs[0].String()
	case len(s.Decisions) > 0:
		return "ADR"
	}
	return "Change"
}

// unnumbered reports whether the id is a file's name, which is too long for a heading.
func (s Subject) unnumbered() bool {
	return s.File.Path != "" && s.Number == 0 && s.File.ID != s.File.Prefix+"-0000"
}

// shortID is the id where there is room for few letters.
func (s Subject) shortID() string {
	switch {
	case !s.unnumbered():
		return s.ID()
	case s.State == gate.CardPromoted:
		return "Decision"
	}
	return "Proposal"
}

func (s Subject) name() string { return s.shortID() + ": " + s.Title }

func (s Subject) address() Address { return Address{s.Register, s.Ref} }

// RFC parses the card's entry. It is zero where the card has none.
func (s Subject) RFC() register.RFC {
	rfc, _ := s.Entry()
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
		all = append([]slack.Block{header(s.shortID())}, heading(richtext.Clip(s.Title, 400)).Blocks()...)
	}
	var cut cutter
	status, related, resolve := s.status().Start(1200), slices.Concat(s.letteringSlip(rfc), lines(s.Related).Start(600)), s.resolveMenus()
	grounds := cut.start(s.markdown(stamp().ReplaceAllString(s.grounds(rfc), "")).Quoted(), 400)
	grounds = append(grounds, cut.start(s.fields(rfc, "supersedes", "amends", "applies to"), 400)...) // an approval acts on these
	objections, sinceHold := cut.share(s.objections(), 800), cut.start(s.sinceHold(), 1000)

	// The rest share what Slack allows, and what a confirmation covers comes first.
	room := maxMessage - 1500 - slices.Concat(status, related, grounds, objections, sinceHold).Weight() - len(resolve)*maxMenu*maxLabel
	limit, waiting := maxBody, s.Confirms[:min(len(s.Confirms), maxConfirms)]
	if s.State.Ended() {
		limit = maxEnded
	}
	if len(waiting) > 0 {
		limit = min(limit, room/4)
	}
	body := cut.abridge(s.sections(s.passages(rfc)), min(limit, room*4/5))
	all = slices.Concat(all, blocks(status, grounds, body, related), s.byline(rfc), objections.Blocks(), resolve, sinceHold.Blocks(),
		cut.notice(s.address().blockID("cut")), s.controls(rfc, cut.cut))
	for i, c := range waiting {
		all = append(all, s.confirmBlocks(strconv.Itoa(i), c, (room-body.Weight())*4/5/len(waiting))...)
	}
	if more := len(s.Confirms) - maxConfirms; more > 0 {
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

// letteringSlip tells the author of a letter that is repeated, skipped or missing,
// while a revision can still fix it.
func (s Subject) letteringSlip(rfc register.RFC) richtext.Doc {
	if rfc.Text == "" || !slices.Contains(s.Acts, gate.Approve) {
		return nil
	}
	if slip := rfc.Advice(nil).LetteringSlip; slip != "" {
		return warning(richtext.Clip(slip, 300) + " Revise the RFC to fix that.")
	}
	return nil
}

// passages are all the entry's text that its grounds do not quote.
func (s Subject) passages(rfc register.RFC) []register.Passage {
	if rfc.Text == "" {
		return nil
	}
	all := rfc.Passages()
	for _, p := range []register.Passage{{Lead: "Hold", Text: rfc.Hold()}, {Lead: "Resolution", Text: rfc.Resolution()}} {
		if p.Text = strings.TrimSpace(strings.Replace(p.Text, s.grounds(rfc), "", 1)); p.Text != "" && (p.Lead != "Hold" || !s.State.Ended()) {
			all = append(all, p)
		}
	}
	return all
}

// stamp is how the bot opens a ruling's paragraph; the status says as much.
var stamp = pattern.Lazy(`^(?:\*\*Reviewed and approved [^*]*\*\* (?:Promotion is held: )?|(?:Parked|Withdrawn) \([^()]*\)[:,]? (?:until \d{4}-\d\d-\d\d, )?)`)

// grounds is the paragraph that says why the RFC is held, parked or withdrawn, or
// why its decision is to be deprecated.
func (s Subject) grounds(rfc register.RFC) string {
	switch {
	case s.Choice.On.ID != "":
		return s.Choice.Text
	case rfc.Text == "" || rfc.State == register.Promoted:
		return ""
	case s.State == gate.CardWaiting && !slices.Contains(s.Acts, gate.Withdraw):
		return "" // a decision is on its way, and ends whatever stands
	case rfc.State == register.Open:
		return rfc.Hold()
	}
	return rfc.Ruling()
}

// source finds the message that an RFC was raised from, on its status line.
var source = pattern.Lazy(`\A.*\n.*\*\*Source:\*\* <([^<>\s]{1,250})>`)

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
	if s.unnumbered() {
		add(richtext.Text(richtext.Clip(s.ID(), 120)))
	}
	if rfc.Raised != "" && rfc.Path != "" {
		add(richtext.Text("Dated " + rfc.Raised)) // a ruling rewrites a file's date
	} else if rfc.Raised != "" {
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
	if match := source().FindStringSubmatch(rfc.Text); match != nil && richtext.Host(match[1]) != "" {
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

func (s Subject) objections() []richtext.Doc {
	all := make([]richtext.Doc, len(s.Objections))
	for i, o := range s.Objections {
		all[i] = runOn(s.markdown(o.Args.Text), richtext.Bold(richtext.Clip(o.By.Name, 40)+" objects: ")).Quoted()
	}
	return all
}

func (s Subject) sinceHold() richtext.Doc {
	return titled("Changed since it was approved", changes(s.SinceHold))
}
