package gate_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// reading is an entry as the oracle reads it, with no help from package register.
type reading struct {
	state, text string
	whole       string
}

var (
	heading    = regexp.MustCompile(`(?m)^## RFC-\d+ — (Topic \d+)\n\*\*Status:\*\* (\w+)`)
	versioned  = regexp.MustCompile(`Version \d+\.|Answer \d+\.`)
	proposed   = regexp.MustCompile(`Version \d+\.`)
	fileTitle  = regexp.MustCompile(`(?m)^# .*(Topic \d+|First)$`)
	fileStatus = regexp.MustCompile(`(?m)^status: "?(\w+)`)
	fileStates = map[string]string{"": "Promoted", "accepted": "Promoted", "proposed": "Open", "rejected": "Withdrawn", "deferred": "Parked"}
)

// read returns the entries of a register, or of a proposal's own file, by title. In
// the model, that never changes and is never shared.
func read(text string) map[string]reading {
	all := map[string]reading{}
	add := func(title, state, whole string) {
		body, _, _ := strings.Cut(whole, "**Resolution.**")
		all[title] = reading{state: state, text: strings.Join(versioned.FindAllString(body, -1), " "), whole: whole}
	}
	if title := fileTitle.FindStringSubmatch(text); title != nil {
		add(title[1], fileStates[append(fileStatus.FindStringSubmatch(text), "", "")[1]], text)
	}
	for _, at := range slices.Backward(heading.FindAllStringSubmatchIndex(text, -1)) {
		add(text[at[2]:at[3]], text[at[4]:at[5]], text[at[1]:])
		text = text[:at[0]]
	}
	return all
}

func readAll(files register.Files) map[string]reading {
	all := map[string]reading{}
	for _, content := range files.Content {
		maps.Copy(all, read(string(content)))
	}
	return all
}

// deed is an act that the bot acknowledged.
type deed struct {
	seq   int64
	kind  gate.Kind
	by    gate.UserID
	topic string
	text  string          // that the person saw
	pull  gate.PullNumber // that a confirmation is about
	words string          // of a hold or a settlement
	// own is set if the person had a hand in the proposal by then.
	own bool
	// A deed is void once it is spent, lapsed or reversed.
	void, reversed bool
}

// oracle knows what people did and saw, and what the policy asks. It knows
// nothing of the bot's records.
type oracle struct {
	policy  *gate.Policy
	deeds   []*deed
	raiser  map[string]gate.UserID
	authors map[string][]gate.UserID
	written map[string]time.Time // when each topic first had each text
}

func (o *oracle) wrote(topic, text string, by gate.UserID, at time.Time) {
	if by != "" {
		o.authors[topic] = append(o.authors[topic], by)
	}
	if _, known := o.written[topic+text]; !known {
		o.written[topic+text] = at
	}
}

// unwrote notes that someone was told that their revision will not land.
func (o *oracle) unwrote(topic string, by gate.UserID) {
	i := slices.Index(o.authors[topic], by)
	o.authors[topic] = slices.Delete(o.authors[topic], i, i+1)
}

func (o *oracle) standing(topic string, fits func(*deed) bool) []*deed {
	return slices.DeleteFunc(slices.Clone(o.deeds), func(d *deed) bool { return d.void || d.topic != topic || !fits(d) })
}

// reverse notes an undo or a resolution, if the person had the right to it.
func (o *oracle) reverse(by gate.Person, seq int64) error {
	for _, d := range o.deeds {
		if d.seq == seq && !d.reversed && (d.by == by.ID || o.approves(by.ID) && !by.Outsider) {
			d.void, d.reversed = true, true
			return nil
		}
	}
	return fmt.Errorf("%s had no right to reverse act %d", by.Name, seq)
}

func (o *oracle) approves(id gate.UserID) bool { return slices.Contains(o.policy.Approvers, id) }

// lapse ends the rulings on a topic that fit.
func (o *oracle) lapse(topic string, fits func(*deed) bool) {
	for _, d := range o.standing(topic, fits) {
		d.void = d.kind != gate.Object
	}
}

// merge is a pull request's effect on one entry.
type merge struct {
	topic         string
	before, after reading
	pull          gate.PullNumber // zero for a push, which may copy any pull request
	at            time.Time
	// hasty is set if it came before the bot had seen the latest acts.
	hasty bool
}

var leadsTo = map[string]gate.Kind{"Promoted": gate.Approve, "Withdrawn": gate.Withdraw, "Parked": gate.Park, "Open": gate.Reactivate}

// allow spends the rulings that a change of state needs, or says what it lacks.
func (o *oracle) allow(m merge) error {
	kind := leadsTo[m.after.state]
	var rulers []gate.UserID
	for _, d := range o.standing(m.topic, func(d *deed) bool {
		return d.kind == kind || d.kind == gate.Confirm && (d.pull == m.pull || m.pull == 0)
	}) {
		entitled := o.approves(d.by) || kind == gate.Withdraw && d.by == o.raiser[m.topic] && m.before.state == "Open"
		barred := kind == gate.Approve && d.own && !o.policy.SelfApproval
		if entitled && !barred && d.text == m.after.text && !slices.Contains(rulers, d.by) {
			rulers = append(rulers, d.by)
		}
		d.void = true
	}
	switch {
	case len(rulers) == 0:
		return fmt.Errorf("nobody ruled %s on %q", kind, m.after.text)
	case kind != gate.Approve:
		return nil
	case len(rulers) < o.policy.Quorum:
		return fmt.Errorf("only %v approved", rulers)
	case m.at.Sub(o.written[m.topic+m.after.text]) < o.policy.Wait:
		return fmt.Errorf("%q was too fresh", m.after.text)
	case !m.hasty && len(o.standing(m.topic, func(d *deed) bool { return d.kind == gate.Object })) > 0:
		return fmt.Errorf("an objection to %s was open", m.topic)
	}
	return nil
}

// allowNotes says if a merge brings a hold or a settlement onto a proposal that its maker did not see.
func (o *oracle) allowNotes(m merge) error {
	for _, d := range o.deeds {
		arrives := d.words != "" && strings.Contains(m.after.whole, d.words) && !strings.Contains(m.before.whole, d.words)
		if seen, now := proposed.FindString(d.text), proposed.FindString(m.after.text); arrives && seen != now {
			return fmt.Errorf("%s's %s was of %q, and not of %q", d.by, d.kind, seen, now)
		}
	}
	return nil
}
