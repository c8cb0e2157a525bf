package handlers

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/register"
)

func (s *Server) subjects(ctx context.Context, desks ...Desk) ([]screen.Subject, error) {
	var all []screen.Subject
	for _, desk := range desks {
		listings, err := desk.Cards(ctx)
		if err != nil {
			return nil, err
		}
		for _, listing := range listings {
			if !listing.Unlisted {
				all = append(all, s.present(desk, listing))
			}
		}
	}
	return all, nil
}

func (v *visit) home(ctx context.Context) error {
	v.ack(nil)
	desks, err := v.within(ctx, nil)
	var subjects []screen.Subject
	if err == nil {
		subjects, err = v.subjects(ctx, desks...)
	}
	if err != nil {
		return v.app.api.PublishHome(ctx, v.in.user(), screen.NoHome(v.explain(err).Reason))
	}
	return v.app.api.PublishHome(ctx, v.in.user(), screen.Home(gate.UserID(v.in.user()), subjects))
}

// filter returns the title and the test of the list that a word asks for.
func filter(word string, user gate.UserID) (title string, keep func(screen.Subject) bool) {
	switch state := gate.CardState(word); state {
	case "":
		return "Undecided RFCs", func(s screen.Subject) bool { return !s.State.Ended() }
	case "all":
		return "All RFCs", func(s screen.Subject) bool { return s.State != gate.CardDropped }
	case "mine", "my":
		return "Your RFCs", func(s screen.Subject) bool { return s.By(user) }
	case gate.CardOpen, gate.CardWaiting, gate.CardHeld, gate.CardParked, gate.CardPromoted, gate.CardWithdrawn, gate.CardDropped:
		return strings.ToUpper(word[:1]) + word[1:] + " RFCs", func(s screen.Subject) bool { return s.State == state }
	}
	return "", nil
}

func (v *visit) list(ctx context.Context, q argument) error {
	title, keep := filter(strings.ToLower(q.text), gate.UserID(v.in.user()))
	if keep == nil {
		return refusal(fmt.Sprintf("There is no list “%.40s”. Try all, mine, open, waiting, held, parked, promoted or withdrawn.", q.text))
	}
	subjects, err := v.subjects(ctx, q.desks...)
	if err != nil {
		return err
	}
	subjects = slices.DeleteFunc(subjects, func(s screen.Subject) bool { return !keep(s) })
	if len(subjects) == 0 {
		v.say(ctx, fmt.Sprintf("%s: none. %s list all shows every RFC, and %[2]s raise proposes one.", title, v.in.Command))
		return nil
	}
	v.tell(ctx, screen.List(title, subjects))
	return nil
}

// only insists that an id was found in exactly one register.
func (v *visit) only(id string, in []Desk) error {
	switch len(in) {
	case 0:
		return refusal(fmt.Sprintf("There is no %s. Try %s list all, or %[2]s search.", id, v.in.Command))
	case 1:
		return nil
	}
	return refusal(fmt.Sprintf("Several registers have an %s: %s. Name one, as in %s %s show %[1]s.", id, names(in), v.in.Command, in[0].Settings().Name))
}

// answersTo reports whether a person may mean this RFC by an id: its number in any
// spelling or, for a file, its name with or without the extension and the folders.
func answersTo(s screen.Subject, id string) bool {
	if s.File.Path != "" {
		name, typed := "/"+strings.ToLower(s.File.Path), "/"+strings.ToLower(id)
		if strings.EqualFold(s.File.ID, id) || strings.HasSuffix(name, typed) || strings.HasSuffix(name, typed+path.Ext(name)) {
			return true
		}
		if number, ok := register.ParseADRNumber(id); s.File.Prefix == "ADR" {
			return ok && int(number) == int(s.Number)
		}
	}
	number, ok := register.ParseRFCNumber(id)
	return ok && number == s.Number
}

// matching returns the RFCs that answer to an id, with their registers. A dropped one
// may share its number with a live one, and then gives way.
func (v *visit) matching(ctx context.Context, q argument) (in []Desk, found []screen.Subject, _ error) {
	for _, desk := range q.desks {
		subjects, err := v.subjects(ctx, desk)
		if err != nil {
			return nil, nil, err
		}
		subjects = slices.DeleteFunc(subjects, func(s screen.Subject) bool { return !answersTo(s, strings.Trim(q.text, "`")) })
		if len(subjects) == 0 {
			continue
		}
		first := max(0, slices.IndexFunc(subjects, func(s screen.Subject) bool { return s.State != gate.CardDropped }))
		for _, other := range subjects[first:] {
			if one := subjects[first].File.Path; other.State != gate.CardDropped && other.File.Path != one {
				return nil, nil, refusal(fmt.Sprintf("Both %s and %s are called %s. Give the name of the file.", one, other.File.Path, q.text))
			}
		}
		in, found = append(in, desk), append(found, subjects[first])
	}
	return in, found, nil
}

// find returns the RFC whose id is the argument.
func (v *visit) find(ctx context.Context, q argument) (Desk, screen.Subject, error) {
	in, found, err := v.matching(ctx, q)
	if err == nil {
		err = v.onlyRFC(q.text, in)
	}
	if err != nil {
		return nil, screen.Subject{}, err
	}
	return in[0], found[0], nil
}

func (v *visit) onlyRFC(id string, in []Desk) error {
	if number, ok := register.ParseRFCNumber(id); ok {
		id = number.String()
	} else if len(in) == 0 {
		return refusal(fmt.Sprintf("Give one RFC's number, such as 12 or RFC-0012, or the name of its file. %s list has them.", v.in.Command))
	}
	return v.only(id, in)
}

// show answers with an RFC's card, or else with a decision.
func (v *visit) show(ctx context.Context, q argument) error {
	in, found, err := v.matching(ctx, q)
	if err != nil {
		return err
	}
	if _, isRFC := register.ParseRFCNumber(q.text); len(in) == 0 && !isRFC {
		return v.showADR(ctx, q)
	}
	if err = v.onlyRFC(q.text, in); err == nil {
		v.tell(ctx, screen.PrivateCard(found[0], ""))
	}
	return err
}

func (v *visit) showToAct(ctx context.Context, q argument) error {
	if !isID(q.text) {
		q.text, _ = firstWord(q.text) // a reason may follow
	}
	_, subject, err := v.find(ctx, q)
	if _, isRFC := register.ParseRFCNumber(q.text); err != nil && !isRFC {
		return v.show(ctx, q)
	}
	if err == nil {
		v.tell(ctx, screen.PrivateCard(subject, "Nothing is recorded yet. Read the card, then use its buttons or its menu."))
	}
	return err
}

func (v *visit) history(ctx context.Context, q argument) error {
	desk, subject, err := v.find(ctx, q)
	if _, isRFC := register.ParseRFCNumber(q.text); err != nil && !isRFC {
		if found, adrErr := v.findADR(ctx, q); adrErr == nil {
			desk, subject, err = found.desk, found.subject, nil
		} else if isID(q.text) {
			err = adrErr
		}
	}
	if err != nil {
		return err
	}
	return v.historyOf(ctx, desk, subject.Key)
}

func (v *visit) historyOf(ctx context.Context, desk Desk, key gate.Key) error {
	subject, err := v.subject(ctx, desk, key)
	if err != nil {
		return err
	}
	moments, err := desk.History(ctx, key)
	if err != nil {
		return err
	}
	v.tell(ctx, screen.History(subject, moments, cmp.Or(desk.Settings().Policy.Zone, time.UTC)))
	return nil
}

func (v *visit) search(ctx context.Context, q argument) error {
	if q.text == "" {
		return refusal(fmt.Sprintf("Say what to look for, as in %s search retry budget.", v.in.Command))
	}
	var found []screen.Found
	for _, desk := range q.desks {
		hits, err := v.hits(ctx, desk, q.text)
		if err != nil {
			return err
		}
		found = append(found, hits...)
	}
	if len(found) == 0 {
		return refusal(fmt.Sprintf("No RFC or ADR matches “%.100s”. Try other words, or %s list all.", q.text, v.in.Command))
	}
	// Scores do not compare across registers, so each one's best come first.
	slices.SortStableFunc(found, func(a, b screen.Found) int { return cmp.Compare(a.Rank, b.Rank) })
	v.tell(ctx, screen.Search(found))
	return nil
}

func (v *visit) hits(ctx context.Context, desk Desk, words string) ([]screen.Found, error) {
	contents, err := desk.Contents(ctx)
	if err != nil {
		return nil, err
	}
	root, err := viewURL(ctx, desk)
	if err != nil {
		return nil, err
	}
	subjects, err := v.subjects(ctx, desk)
	merged := map[string]bool{}
	for _, rfc := range contents.RFCs {
		merged[rfc.Text] = true
	}
	var unmerged []register.RFC
	links := map[string]string{} // by id; a dropped RFC may share its number with a live one
	for _, s := range subjects {
		if s.Text != "" && !merged[s.Text] && s.State != gate.CardDropped {
			unmerged = append(unmerged, s.RFC())
		}
		for _, revision := range s.Revisions {
			revised := s.RFC()
			revised.Text = revision.Text
			unmerged = append(unmerged, revised)
		}
		for _, adr := range s.ADRs {
			links[adr.String()] = cmp.Or(links[adr.String()], s.Link, s.URL)
		}
		if id := s.ID(); links[id] == "" || s.State != gate.CardDropped {
			links[id] = cmp.Or(s.Link, s.URL)
		}
	}
	var found []screen.Found
	for i, hit := range query.Search(contents, words, unmerged...) {
		found = append(found, screen.Found{Hit: hit, Rank: i, Origin: v.origin(desk), URL: cmp.Or(links[hit.ID], lineURL(root, hit.File, hit.Line))})
	}
	return found, err
}
