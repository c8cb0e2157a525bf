package handlers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

// argument is what follows a command, and the registers that it is about.
type argument struct {
	desks []Desk
	text  string
}

type command struct {
	name, takes, does string
	aliases           []string
	// prose is set where the argument is free text, in which no word names a register.
	prose bool
	run   func(*visit, context.Context, argument) error
}

var commands = []command{
	{"raise", "[title]", "proposes something", []string{"new", "create", "propose"}, true, (*visit).raise},
	{"list", "[all, mine, parked…]", "lists what is undecided, or what you name", []string{"ls"}, false, (*visit).list},
	{"show", "12", "shows an RFC's card with its buttons; ADR-7 shows a decision, to amend or deprecate", nil, false, (*visit).show},
	{"decisions", "[all, or a path]", "lists the decisions in force", []string{"adrs", "for"}, false, (*visit).decisions},
	{"search", "words", "searches RFCs and ADRs, with words or a question", []string{"find"}, true, (*visit).search},
	{"history", "12", "says who did what, and when", []string{"log"}, false, (*visit).history},
	{"revise", "12", "edits an RFC", []string{"edit"}, false, (*visit).revise},
	{"review", "123", "gives a card to that pull request from a fork; for approvers", nil, false, (*visit).review},
}

// onCard are acts that people may type. Each is answered with the card, since a
// ruling is about the text that its maker saw.
var onCard = []string{"approve", "promote", "withdraw", "reject", "settle", "hold", "park", "reactivate", "amend", "deprecate", "object", "resolve", "undo", "confirm"}

func findCommand(word string) (command, bool) {
	for _, c := range commands {
		if c.name == word || slices.Contains(c.aliases, word) {
			return c, true
		}
	}
	return command{run: (*visit).showToAct}, slices.Contains(onCard, word)
}

// firstWord splits off a word, in lower case.
func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if i := strings.IndexFunc(text, unicode.IsSpace); i >= 0 {
		text, rest = text[:i], strings.TrimSpace(text[i:])
	}
	return strings.ToLower(text), rest
}

// command handles "/rfc [register] command [argument]".
func (v *visit) command(ctx context.Context) error {
	text := screen.Typed(v.in.Text)
	word, rest := firstWord(text)
	var named Desk
	if _, known := findCommand(word); !known {
		if named = v.named(word); named != nil {
			text = rest
			word, rest = firstWord(text)
		}
	}
	c, known := findCommand(word)
	if !known && isID(text) {
		c, known, rest = command{run: (*visit).show}, true, text
	}
	if !known {
		return v.help(ctx, word)
	}
	if named == nil && !c.prose {
		named, rest = v.namedAmong(rest)
	}
	desks, err := v.within(ctx, named)
	if err != nil {
		return err
	}
	return c.run(v, ctx, argument{desks, rest})
}

func isID(text string) bool {
	_, rfc := register.ParseRFCNumber(text)
	_, adr := register.ParseADRNumber(text)
	return rfc || adr
}

func (s *Server) named(word string) Desk {
	for _, desk := range s.desks {
		if strings.EqualFold(desk.Settings().Name, word) {
			return desk
		}
	}
	return nil
}

// namedAmong takes a register's name out of an argument.
func (s *Server) namedAmong(text string) (Desk, string) {
	words := strings.Fields(text)
	for i, word := range words {
		if desk := s.named(word); desk != nil {
			return desk, strings.Join(slices.Delete(words, i, i+1), " ")
		}
	}
	return nil, text
}

// within returns the registers that the person means: the named one, or else
// this channel's, or else all. A guest reaches none but this channel's.
func (v *visit) within(ctx context.Context, named Desk) ([]Desk, error) {
	desks := v.desks
	if named != nil {
		desks = []Desk{named}
	}
	here := slices.DeleteFunc(slices.Clone(desks), func(d Desk) bool { return d.Settings().Channel != v.in.channel() })
	if len(here) > 0 {
		return here, nil
	}
	who, err := v.person(ctx)
	if err == nil && who.Outsider {
		err = refusal("Guests can use rfcgate only in the channel where its cards are posted.")
	}
	if err != nil {
		return nil, err
	}
	return desks, nil
}

func (v *visit) raise(ctx context.Context, q argument) error {
	title, proposal, _ := strings.Cut(q.text, "\n")
	return v.openRaise(ctx, q.desks, register.Wording{Title: unquote(title), Proposal: strings.TrimSpace(proposal)}, "")
}

// unquote drops the quotes that people put around a whole title.
func unquote(title string) string {
	title = strings.TrimSpace(title)
	for _, pair := range [][2]string{{`"`, `"`}, {"“", "”"}} {
		inner, opens := strings.CutPrefix(title, pair[0])
		if inner, closes := strings.CutSuffix(inner, pair[1]); opens && closes && !strings.ContainsAny(inner, `"“”`) {
			return inner
		}
	}
	return title
}

func (v *visit) revise(ctx context.Context, q argument) error {
	desk, subject, err := v.find(ctx, q)
	if err != nil {
		return err
	}
	return v.openForm(ctx, desk, gate.Revise, subject.Ref)
}

// pullReference is a pull request's number, with or without a #, or its address.
var pullReference = pattern.Lazy(`^(?:#|<?https?://\S+/pull/)?([1-9]\d{0,8})(?:[/#?|>]\S*)?$`)

// review invites a fork's pull request. The pass that takes it up gives the answer.
func (v *visit) review(ctx context.Context, q argument) error {
	match := pullReference().FindStringSubmatch(q.text)
	if match == nil {
		return refusal(fmt.Sprintf("Give the number of a pull request, as in %s review 123.", v.in.Command))
	}
	if len(q.desks) != 1 {
		return refusal(fmt.Sprintf("Name one of the registers %s, as in %s %s review %s.", names(q.desks), v.in.Command, q.desks[0].Settings().Name, match[1]))
	}
	number, _ := strconv.Atoi(match[1]) // digits alone
	if err := v.act(ctx, q.desks[0], gate.Request{Kind: gate.Invite, Ref: gate.Ref{Where: gate.PullNumber(number)}}); err != nil {
		return err
	}
	v.say(ctx, fmt.Sprintf("Looking at pull request #%d of %s.", number, q.desks[0].Settings().Repo))
	return nil
}

func (v *visit) help(ctx context.Context, word string) error {
	opening := "rfcgate keeps your RFCs and decisions in git. Approvers rule on each RFC's card."
	if word != "" && word != "help" {
		opening = fmt.Sprintf("There is no command “%.40s”.", word)
		if near := nearest(word); near != "" {
			opening += fmt.Sprintf(" Did you mean %s %s?", v.in.Command, near)
		}
	}
	var usage []screen.Usage
	for _, c := range commands {
		usage = append(usage, screen.Usage{Command: v.in.Command + " " + c.name + " " + c.takes, Does: c.does})
	}
	closing := "The app's Home tab shows what waits for you."
	if len(v.desks) > 1 {
		if who, _ := v.person(ctx); !who.Outsider {
			closing += fmt.Sprintf(" To choose a register, put its name first, as in %s %s list. The registers: %s.",
				v.in.Command, v.desks[0].Settings().Name, names(v.desks))
		}
	}
	v.tell(ctx, screen.Help(opening, usage, closing))
	return nil
}

func names(desks []Desk) string {
	var all []string
	for _, desk := range desks {
		all = append(all, desk.Settings().Name)
	}
	return strings.Join(all, ", ")
}

// nearest returns the command that a word is a slip for, if any.
func nearest(word string) string {
	var known []string
	for _, c := range commands {
		known = append(known, c.name)
	}
	best, least := "", 3
	for _, name := range slices.Concat(known, []string{"help"}, onCard) {
		d := levenshtein.ComputeDistance(word, name)
		if len(word) > 1 && strings.HasPrefix(name, word) {
			d = 1
		}
		if d < least {
			best, least = name, d
		}
	}
	return best
}
