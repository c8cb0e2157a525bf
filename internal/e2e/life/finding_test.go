package life

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// ask types a command, and returns the words of the answer.
func ask(r *rig.Rig, channel, user, text string) string {
	return rig.Words(answer(r, channel, user, text))
}

func answer(r *rig.Rig, channel, user, text string) fakeslack.Message {
	before := len(r.Slack.State().Ephemeral)
	commandIn(r, channel, user, text)
	r.Eventually("an answer to "+text, func() bool { return len(r.Slack.State().Ephemeral) > before })
	return r.Slack.State().Ephemeral[before]
}

// home opens a person's App Home, and returns its sections by heading.
func home(t *testing.T, r *rig.Rig, user string) map[string]string {
	t.Helper()
	_, err := r.Slack.OpenHome(t.Context(), user)
	r.Must(err)
	var text string
	r.Eventually("the Home tab of "+user, func() bool {
		for _, view := range r.Slack.State().Homes {
			if view.User == user {
				text = rig.Text(view.Blocks)
			}
		}
		return text != ""
	})
	sections := map[string]string{}
	for _, heading := range []string{"Recent decisions", "Held or parked", "Your RFCs", "Waiting for you"} {
		text, sections[heading], _ = strings.Cut(text, heading)
	}
	return sections
}

func TestListShowSearchHistoryAndHome(t *testing.T) {
	r := start(t, 3, "")
	promote(r, first)
	r.Act(approver, second, "park", rig.Values{"reason": "Later."})
	r.Land(second)
	r.Card(second, "parked")
	r.Raise(author, "Drop IE", "We drop IE.", "")
	r.Act(member, "RFC-0004", "object", rig.Values{"reason": "Banks."})
	r.Act(approver, third, "approve", nil)
	r.Act(approver, third, "undo", nil)
	r.Card(third, "open", "took back")

	for _, c := range []struct{ typed, has, lacks string }{
		{"list", "Proposal 2|Proposal 3|Drop IE", "Proposal 1"},
		{"list all", "Proposal 1|promoted to ADR-0001|Drop IE", ""},
		{"list parked", "Proposal 2", "Proposal 3"},
		{"list mine", "Drop IE", "Proposal"},
		{"show 3", "Rule 3 applies", ""},
		{"show rfc-3", "Rule 3 applies", ""},
		{"show #3", "Rule 3 applies", ""},
		{"RFC-0003", "Rule 3 applies", ""},
		{"show adr-1", "ADR-0001|Rule 1 applies", ""},
		{"show 99", "There is no RFC-0099", ""},
		{"search rule applies", "RFC-0002|ADR-0001", ""},
		{"search drop", "RFC-0004|Drop IE", ""},
		{"search zebra", "matches", "RFC-0"},
		{"history 1", "approver approved RFC-0001|landed in pull request #1", ""},
		{"history 3", "approver approved RFC-0003|approver took back their approval", "cancelled"},
		{"help", "/rfc raise|/rfc history", ""},
		{"", "/rfc raise", ""},
		{"histroy 1", "Did you mean /rfc history?", ""},
		{"approve 3", "Nothing is recorded yet|Rule 3 applies", ""},
	} {
		words := ask(r, "", author, c.typed)
		r.Contains(words, strings.Split(c.has, "|")...)
		if c.lacks != "" {
			r.Lacks(words, c.lacks)
		}
	}

	mine, theirs := home(t, r, author), home(t, r, approver)
	r.Contains(mine["Waiting for you"], "Drop IE")
	r.Contains(mine["Your RFCs"], "Drop IE")
	r.Contains(theirs["Waiting for you"], "Proposal 3")
	r.Lacks(theirs["Waiting for you"], "Drop IE", "Proposal 2")
	r.Contains(theirs["Held or parked"], "Proposal 2")
	r.Contains(theirs["Recent decisions"], "Proposal 1")
}

func TestAReplacedDecisionSaysSoEverywhere(t *testing.T) {
	r := start(t, 1, "")
	promote(r, first)
	r.Command(author, "raise Amounts are cents")
	r.Submit(author, rig.Values{"proposal": "Money is an integer.", "applies_to": "billing/**, *.sql"})
	r.Card(second, "open", "Applies to", "billing/**")
	r.Land(second)
	r.Act(author, second, "revise", rig.Values{"proposal": "Money is an integer, in yen too.", "applies_to": "billing/**"})
	r.Card(second, "open", "yen")
	r.Contains(ask(r, "", member, "search what did we decide about yen?"), second)
	r.Land(second)
	r.Act(approver, second, "approve_with_notes", rig.Values{"supersedes": "1"})
	r.Land("Promote")

	const replaced = "ADR-0001 is superseded by ADR-0002"
	r.Card(first, "promoted", "Not in force: "+replaced)
	r.Contains(ask(r, "", member, "list all"), replaced)
	r.Contains(home(t, r, member)["Recent decisions"], replaced)
	for _, typed := range []string{"decisions all", "show ADR-1", "search rule applies"} {
		r.Contains(ask(r, "", member, typed), "superseded by ADR-0002")
	}
	r.Contains(ask(r, "", member, "decisions"), "ADR-0002", "Amounts are cents")
	r.Lacks(ask(r, "", member, "decisions"), "ADR-0001")
	r.Contains(ask(r, "", member, "decisions billing/tax.go"), "ADR-0002", "applies to billing/**")
	r.Contains(ask(r, "", member, "decisions db/1.sql"), "none")
}

func TestSearchFindsARevisionInAPersonsPullRequest(t *testing.T) {
	r := start(t, 1, "")
	r.Card(first, "open")
	r.Edit("agent", rig.RFCFile, "Rule 1 applies", "Rule 1 needs Valkey and applies")
	r.OpenPull("agent")
	r.Card(first, "open", "revision")
	r.Contains(ask(r, "", member, "search valkey"), first, "Valkey")
}

func TestDecisionsAreFoundInAFolderOfProposals(t *testing.T) {
	const open = "rfcs/0003-retries.md"
	r := startWith(t, map[string]string{
		".rfcgate-layout.yaml": "registers:\n  - proposals: rfcs\n",
		"rfcs/0001-floats.md":  "---\nstatus: superseded by RFC-0002\n---\n# Floats\n\nMoney is a float.\n",
		"rfcs/0002-cents.md":   "---\nstatus: accepted\napplies-to: [billing]\n---\n# Cents\n\nMoney is an integer.\n",
		open:                   "---\nstatus: proposed\n---\n# Retries\n\nTry twice.\n",
	}, "")
	r.Card(third, "open")
	r.Edit("agent", open, "twice", "with jitter")
	r.OpenPull("agent")
	r.Card(third, "open", "revision")
	for typed, want := range map[string]string{
		"search jitter":            third,
		"search money":             "superseded by RFC-0002",
		"list all":                 "superseded by RFC-0002",
		"show 1":                   "Not in force: superseded by RFC-0002",
		"decisions billing/tax.go": "RFC-0002 Cents",
	} {
		r.Contains(ask(r, "", member, typed), want)
	}
}

func TestAShortcutRaisesFromAMessageAndLinksBack(t *testing.T) {
	r := start(t, 0, "")
	ts, err := r.Slack.Say(fakeslack.Say{User: member, Text: "We should *drop* IE & Edge. Ask @approver2."})
	r.Must(err)
	_, err = r.Slack.Shortcut(t.Context(), fakeslack.Shortcut{User: author, TS: ts})
	r.Must(err)
	r.Submit(author, rig.Values{"title": "Drop IE"})
	link := "/p" + strings.ReplaceAll(ts, ".", "")
	r.Contains(string(r.Card(first, "open", "We should drop IE & Edge.").Blocks), link)
	r.Land(first)
	r.Contains(r.File(rig.RFCFile), "We should **drop** IE & Edge. Ask @approver2.", link)
}

func TestANewCardNamesRelatedDecisions(t *testing.T) {
	r := startWith(t, registerOf(rig.Entry(3), rig.Entry(2), carts), "")
	r.Act(approver, first, "approve", rig.Values{"option": "a"})
	r.Land("Promote")
	r.Card(first, "promoted")
	r.Raise(author, "Sign invoices with hardware keys", "Invoices are signed with hardware keys.", "")
	r.Act(approver, "RFC-0004", "withdraw", rig.Values{"reason": "Too dear."})
	r.Land("Withdraw")
	r.Card("RFC-0004", "withdrawn")

	r.Contains(r.Raise(author, "Move carts to Redis", "Carts leave process memory for Redis, so a deploy keeps them.", "").Words(),
		"Related: ADR-0001 Keep carts in Redis")
	r.Contains(r.Raise(author, "Hardware keys for invoices", "We sign invoices with hardware keys.", "").Words(), "Related: RFC-0004 (withdrawn)")
	r.Lacks(r.Raise(author, "Paint the shed", "Green suits it.", "").Words(), "Related")
}

func TestSeveralRegistersAreChosenByChannelOrByName(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Stopped: true})
	ops := r.Slack.AddChannel("ops")
	settings, err := os.ReadFile(r.Config)
	r.Must(err)
	repos := map[string]*fakegithub.Repo{}
	for name, channel := range map[string]string{"billing": fakeslack.ChannelID, "infra": ops} {
		repos[name], err = r.GitHub.AddRepo("example/"+name, t.TempDir())
		r.Must(err)
		_, err = repos[name].Commit(fakegithub.Change{Message: "Start", Files: registerOf(strings.ReplaceAll(rig.Entry(1), "Proposal 1", "About "+name))})
		r.Must(err)
		settings = append(settings, "  - {repo: example/"+name+", channel: "+channel+", approvers: "+approver2ID+"}\n"...)
	}
	r.Must(os.WriteFile(r.Config, settings, 0o600))
	r.Start()

	r.Card(first, "open", "Proposal 1", "example/shop")
	billing := r.Card(first, "open", "About billing", "example/billing")
	r.Lacks(r.Card(first, "open", "About infra").Words(), "· example/infra", "example/infra ·")

	r.Contains(ask(r, "", member, "list"), "shop RFC-0001", "billing RFC-0001")
	r.Lacks(ask(r, "", member, "list"), "infra")
	r.Contains(ask(r, "", member, "show 1"), "Several registers", "/rfc shop show RFC-0001")
	r.Contains(ask(r, "", member, "billing show 1"), "About billing")
	r.Contains(ask(r, "", member, "show infra 1"), "About infra")
	r.Contains(ask(r, ops, member, "show 1"), "About infra")
	r.Contains(ask(r, fakeslack.DM, member, "list"), "shop", "billing", "infra")
	r.Contains(home(t, r, approver2)["Waiting for you"], "Proposal 1", "About billing", "About infra")
	r.Lacks(home(t, r, approver)["Waiting for you"], "About")

	r.Click(approver, billing, "approve")
	r.Told(approver, "Only an approver")
	r.Click(approver2, billing, "approve")
	commandIn(r, ops, author, "raise Use spot machines")
	r.Submit(author, rig.Values{"proposal": "They are cheap."})
	if card := r.Card(second, "open", "Use spot machines"); card.Channel != ops {
		t.Errorf("the card is in %s", card.Channel)
	}
	r.Command(author, "raise Bill monthly")
	r.Submit(author, rig.Values{"proposal": "Not weekly.", "register": choice(r.Form(author), "billing (example/billing)")})
	r.Card(second, "open", "Bill monthly", "example/billing")
	r.Eventually("each act to reach its own repository", func() bool { return len(repos["billing"].Pulls()) == 2 && len(repos["infra"].Pulls()) == 1 })
	wantNoPull(t, r)
}

// choice returns the value of the option with a label.
func choice(form fakeslack.View, label string) string {
	var blocks []struct {
		Element struct {
			Options []struct {
				Text  struct{ Text string }
				Value string
			}
		}
	}
	_ = json.Unmarshal(form.Blocks, &blocks) // what has another shape is no choice
	for _, block := range blocks {
		for _, option := range block.Element.Options {
			if option.Text.Text == label {
				return option.Value
			}
		}
	}
	return ""
}
