package stories

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// step is one line of a story.
type step struct {
	*rig.Rig
	// words are what the pattern's groups matched, and quoted is what stood in quotes.
	words, quoted []string
	// form holds the indented lines below it; nil if there are none.
	form rig.Values
	// drafts are the files that people will propose, by path.
	drafts map[string]string
}

// steps are matched with each run of quotations in the line reduced to one "".
var steps = []struct {
	pattern string
	do      func(step)
}{
	{`(\w+) raises an RFC`, func(s step) {
		s.Command(s.words[0], "raise")
		s.Submit(s.words[0], s.form)
	}},
	{`(\w+) clicks (\w+) on (\S+)`, func(s step) { s.Act(s.words[0], s.words[2], s.words[1], s.form) }},
	{`(\w+) types /rfc (.+)`, func(s step) { s.Command(s.words[0], s.words[1]) }},
	{`(\w+) sees a form that says ""`, func(s step) { s.Form(s.words[0], s.quoted...) }},
	{`(\w+) submits the form`, func(s step) { s.Submit(s.words[0], s.form) }},
	{`(\w+) submits the form, and its (\w+) is refused with ""`, func(s step) {
		s.Contains(s.TrySubmit(s.words[0], s.form)[s.words[1]], s.quoted...)
	}},
	{`(\w+) is told ""`, func(s step) { s.Told(s.words[0], s.quoted...) }},
	{`the card of (\S+) is (\w+)(?: and says "")?`, func(s step) { s.Card(s.words[0], s.words[1], s.quoted...) }},
	{`the thread of (\S+) tells (\w+) ""`, func(s step) {
		card := s.CardWhere("of "+s.words[0], func(c rig.Card) bool { return c.RFC == s.words[0] })
		s.Contains(strings.Join(s.Reply(card, s.quoted...).Pings, " "), s.Slack.UserID(s.words[1]))
	}},

	{`the bot opens ""`, func(s step) { s.Pull(s.quoted...) }},
	{`the bot closes ""`, func(s step) { s.Closed(s.titled().Number) }},
	{`no pull request is open`, func(s step) {
		s.Settle()
		for _, pull := range s.Repo.Pulls() {
			if pull.State == "open" {
				s.Must(fmt.Errorf("#%d is open: %s", pull.Number, pull.Title))
			}
		}
	}},
	{`the description of "" says ""`, func(s step) { s.Contains(s.Pull(s.quoted[0]).Body, s.quoted[1:]...) }},
	{`the check on "" is (\w+)(?: and says "")?`, func(s step) { s.Status(s.titled().Number, s.words[0], s.quoted[1:]...) }},
	{`someone merges ""`, func(s step) {
		s.Land(s.quoted...)
		s.Settle() // so that the thread tells of the merge before the next step
	}},
	{`someone closes ""`, func(s step) { s.Must(s.Repo.ClosePull(s.Pull(s.quoted...).Number)) }},
	{`someone pushes "" in place of ""`, func(s step) { s.Edit("", rig.RFCFile, s.quoted[1], s.quoted[0]) }},
	{`someone pushes "" in place of "" to (\S+)`, func(s step) {
		pull := s.PullWhere("with "+s.words[0], func(p fakegithub.Pull) bool { return s.FileAt(p.Head, s.words[0]) != "" })
		s.Edit(pull.Branch, s.words[0], s.quoted[1], s.quoted[0])
	}},
	{`someone opens ""( from a fork)? with (\S+)`, func(s step) {
		branch := fmt.Sprint("work-", len(s.Repo.Pulls()))
		if s.words[0] != "" {
			branch = "stranger:" + branch
		}
		s.Push(branch, map[string]string{s.words[1]: s.drafts[s.words[1]]})
		_, err := s.Repo.OpenPull(fakegithub.NewPull{Branch: branch, Title: s.quoted[0]})
		s.Must(err)
	}},
	{`someone opens ""(?: after running rfcgate (.+))?`, func(s step) {
		branch := fmt.Sprint("work-", len(s.Repo.Pulls()))
		if s.words[0] == "" {
			s.Push(branch, map[string]string{"code.go": "package shop\n"})
		} else {
			s.ByHand(branch, strings.Fields(s.words[0])...)
		}
		_, err := s.Repo.OpenPull(fakegithub.NewPull{Branch: branch, Title: s.quoted[0]})
		s.Must(err)
	}},
}

// titled returns the newest pull request whose title holds the first quotation.
func (s step) titled() fakegithub.Pull {
	return s.PullWhere("titled "+s.quoted[0], func(p fakegithub.Pull) bool { return strings.Contains(p.Title, s.quoted[0]) })
}

var (
	quotation  = regexp.MustCompile(`"([^"]*)"`)
	quotations = regexp.MustCompile(`"[^"]*"(, "[^"]*")*`)
)

func play(t *testing.T, r *rig.Rig, story string, drafts map[string]string) {
	for lines := strings.Split(story, "\n"); len(lines) > 0; {
		line, s := lines[0], step{Rig: r, drafts: drafts}
		lines = lines[1:]
		if line == "" || line[0] == '#' {
			continue
		}
		for field := ""; len(lines) > 0 && strings.HasPrefix(lines[0], "  "); lines = lines[1:] {
			if more, continued := strings.CutPrefix(lines[0], "    "); continued {
				s.form[field] = strings.TrimSpace(s.form[field] + "\n" + more)
				continue
			}
			var value string
			field, value, _ = strings.Cut(strings.TrimSpace(lines[0]), ":")
			if s.form == nil {
				s.form = rig.Values{}
			}
			s.form[field] = strings.Trim(strings.TrimSpace(value), `"`)
		}
		t.Log(line) // a failure follows its step
		if !s.run(line) {
			t.Fatal("no step reads like that; testdata/stories/README.md lists them")
		}
	}
}

func (s step) run(line string) (known bool) {
	for _, match := range quotation.FindAllStringSubmatch(line, -1) {
		s.quoted = append(s.quoted, match[1])
	}
	for _, kind := range steps {
		if match := regexp.MustCompile("^" + kind.pattern + "$").FindStringSubmatch(quotations.ReplaceAllString(line, `""`)); match != nil {
			s.words = match[1:]
			kind.do(s)
			return true
		}
	}
	return false
}
