package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

// row is an RFC in one line, which leads to its card or else to its entry.
func (s Subject) row() richtext.Paragraph {
	runs := []richtext.Run{
		richtext.Text(s.mark() + " "),
		richtext.Link(strings.TrimSpace(s.Origin+" "+s.ID()), cmp.Or(s.Link, s.URL)),
	}
	runs = append(runs, titleRuns(richtext.Text(" "+richtext.Clip(s.Title, 120)))...)
	runs = append(runs, richtext.Text(" · "), richtext.Italic(s.stateWords()))
	return richtext.Paragraph{Kind: richtext.Line, Runs: append(runs, remark(cmp.Or(s.Tally, s.Standing.Note))...)}
}

const endedMark = "🗄️"

func (s Subject) mark() string {
	if s.Standing.Ended {
		return endedMark
	}
	return marks[s.State]
}

// remark follows an entry's title in a list.
func remark(words string) []richtext.Run {
	if words == "" {
		return nil
	}
	return []richtext.Run{richtext.Text(" · "), richtext.Italic(richtext.Clip(words, 200))}
}

func (s Subject) stateWords() string {
	switch {
	case s.State == gate.CardWaiting:
		return "waiting for merge"
	case s.Choice.On.ID != "":
		return "to be deprecated"
	case s.State == gate.CardPromoted && s.Name() != "" && len(s.ADRs) > 0:
		return "promoted to " + numbers(s.ADRs)
	}
	return string(s.State)
}

// whileRoom returns the first paragraphs that fit in limit, and counts the rest.
func whileRoom(doc richtext.Doc, limit int, advice string) richtext.Doc {
	for i := range doc {
		if limit -= doc[i : i+1].Weight(); limit < 0 {
			more := fmt.Sprintf("And %d more. %s", len(doc)-i, advice)
			return slices.Concat(doc[:i], richtext.Of(richtext.Line, richtext.Italic(more)))
		}
	}
	return doc
}

func rows(subjects []Subject, limit int) richtext.Doc {
	var doc richtext.Doc
	for _, s := range subjects {
		doc = append(doc, s.row())
	}
	return whileRoom(doc, limit, "/rfc search finds any of them.")
}

// List answers /rfc list.
func List(title string, subjects []Subject) Message {
	return compose(titled(title, rows(subjects, maxMessage-500)))
}

// Found is one result of a search.
type Found struct {
	query.Hit
	Rank        int // its place among its own register's results
	Origin, URL string
}

// Search answers /rfc search.
func Search(found []Found) Message {
	var doc richtext.Doc
	for _, f := range found {
		runs := []richtext.Run{richtext.Link(strings.TrimSpace(f.Origin+" "+f.ID), f.URL)}
		runs = append(runs, titleRuns(richtext.Bold(" "+richtext.Clip(f.Title, 120)))...)
		runs = append(runs, remark(f.Described(f.Status))...)
		if words := excerpt(strings.TrimPrefix(f.Excerpt, "Proposal. "), 300); len(words) > 0 {
			runs = append(append(runs, richtext.Text("\n")), words...)
		}
		doc = append(doc, richtext.Of(richtext.Prose, runs...)...)
	}
	return compose(whileRoom(doc, 5000, "Add a word to narrow the search."))
}

// Decision is a row of /rfc decisions. Why may say how it bears on a path.
type Decision struct {
	query.ADR
	Origin, URL, Why string
	// Pick is the value of its option in the list's select; empty for none.
	Pick string
}

// These bound the select, to leave most of a message's room to the list itself.
const maxPicks, pickLabel = 30, 45

// Decisions answers /rfc decisions.
func Decisions(title string, decisions []Decision, closing string) Message {
	var doc richtext.Doc
	var picks []*slack.OptionBlockObject
	for _, d := range decisions {
		// Slack refuses a value that stands twice, as it would where a ledger repeats a number.
		offered := slices.ContainsFunc(picks, func(o *slack.OptionBlockObject) bool { return o.Value == d.Pick })
		if d.Pick != "" && !offered && len(picks) < maxPicks {
			picks = append(picks, option(d.Pick, richtext.Clip(strings.TrimSpace(d.Origin+" "+d.ID+" "+d.Title), pickLabel)))
		}
		mark := marks[gate.CardPromoted]
		if !d.InForce {
			mark = endedMark
		}
		runs := []richtext.Run{richtext.Text(mark + " "), richtext.Link(strings.TrimSpace(d.Origin+" "+d.ID), d.URL)}
		runs = slices.Concat(runs, titleRuns(richtext.Text(" "+richtext.Clip(d.Title, 120))), remark(d.Note), remark(d.Why))
		doc = append(doc, richtext.Paragraph{Kind: richtext.Line, Runs: runs})
	}
	list := compose(titled(title, whileRoom(doc, maxMessage-1000-len(picks)*pickLabel, "/rfc search finds any of them.")), prose(closing))
	if len(picks) > 0 {
		open := slack.NewOptionsSelectBlockElement(slack.OptTypeStatic, plain("Open a decision", 30), ActionDecision, picks...)
		list.Blocks = append(list.Blocks, slack.NewActionBlock(ActionDecision, open))
	}
	return list
}

// History answers /rfc history, newest first so that a long one loses its oldest lines.
func History(s Subject, oldestFirst []gate.Moment, zone *time.Location) Message {
	var doc richtext.Doc
	for _, m := range slices.Backward(oldestFirst) {
		line := append([]richtext.Run{richtext.Bold(m.At.In(zone).Format("2006-01-02 15:04 "))}, runs(m.Line)...)
		if quote := excerpt(m.Quote, 250); len(quote) > 0 {
			line = slices.Concat(line, []richtext.Run{richtext.Text(" “")}, quote, []richtext.Run{richtext.Text("”")})
		}
		doc = append(doc, richtext.Of(richtext.Bullet, line...).Start(600)...)
	}
	if len(doc) == 0 {
		doc = prose("Nothing has been done to it from Slack. The file's history on GitHub has the rest.")
	}
	return compose(slices.Concat(richtext.Doc{s.row()}, whileRoom(doc, maxMessage-1500, "rfcgate audit exports every ruling.")))
}

// ADR answers /rfc show for a decision. s is the card that takes the acts on it, if there is one.
func ADR(adr register.ADR, standing query.Standing, s Subject) Message {
	title := richtext.Clip(strings.TrimSpace(s.Origin+" "+adr.ID())+": "+adr.Title, 400)
	about := strings.Join(slices.DeleteFunc([]string{standing.Described(adr.Phrase), adr.Date, adr.Path}, func(s string) bool { return s == "" }), " · ")
	head := titled(title, prose(richtext.Clip(about, 400)))
	if s.Ref.Rulings > 0 {
		head = append(head, lines(s.Status...).Start(800)...)
	}
	shown := compose(head, fit(richtext.Markdown(adr.Body()), maxMessage-2500, restOnGitHub))
	if d, found := s.Decides(adr); found {
		shown.Blocks = append(shown.Blocks, s.decisionControls(d)...)
	}
	return shown
}

// Usage is one line of the help.
type Usage struct{ Command, Does string }

// Help answers /rfc help, and a mistyped command.
func Help(opening string, usage []Usage, closing string) Message {
	var doc richtext.Doc
	for _, u := range usage {
		command := richtext.Run{Text: u.Command, Style: richtext.Style{Code: true}}
		doc = append(doc, richtext.Of(richtext.Bullet, command, richtext.Text(" "+u.Does))...)
	}
	return compose(slices.Concat(prose(opening).Start(500), doc, prose(closing).Start(2000)))
}

// NoHome is a Home tab that says why it is empty.
func NoHome(why string) slack.HomeTabViewRequest {
	return slack.HomeTabViewRequest{Type: slack.VTHomeTab, Blocks: slack.Blocks{BlockSet: prose(why).Blocks()}}
}

// Home draws a person's App Home from every RFC that they may see.
func Home(user gate.UserID, subjects []Subject) slack.HomeTabViewRequest {
	subjects = slices.Clone(subjects)
	slices.SortStableFunc(subjects, func(a, b Subject) int { return b.Moved.Compare(a.Moved) })
	var mine, turn, resting, decided []Subject
	for _, s := range subjects {
		if slices.Contains(s.Turn, user) {
			turn = append(turn, s)
		}
		if s.State != gate.CardDropped && s.By(user) {
			mine = append(mine, s)
		}
		switch s.State {
		case gate.CardHeld, gate.CardParked:
			resting = append(resting, s)
		case gate.CardPromoted, gate.CardWithdrawn:
			decided = append(decided, s)
		}
	}
	var all []slack.Block
	section := func(title, none string, subjects []Subject) {
		doc := rows(subjects, 7000)
		if len(doc) == 0 {
			doc = prose(none)
		}
		all = append(append(all, header(title)), doc.Blocks()...)
	}
	slices.Reverse(turn) // the longest wait comes first
	section("Waiting for you", "Nothing waits for you.", turn)
	section("Your RFCs", "None yet. Type /rfc raise to propose something.", mine)
	section("Held or parked", "Nothing is held or parked.", resting)
	section("Recent decisions", "No decisions yet.", decided[:min(len(decided), 10)])
	all = append(all, aside(richtext.Text("To act on any RFC, open its card or type /rfc show and its id.")))
	return slack.HomeTabViewRequest{Type: slack.VTHomeTab, Blocks: slack.Blocks{BlockSet: all}}
}
