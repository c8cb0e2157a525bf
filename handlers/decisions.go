package handlers

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/query"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// decisions lists those in force, all of them, or those that govern some paths.
func (v *visit) decisions(ctx context.Context, q argument) error {
	all, paths := strings.EqualFold(q.text, "all"), strings.Fields(strings.NewReplacer("`", "", ",", " ").Replace(q.text))
	title := "Decisions in force"
	if all {
		title, paths = "All decisions", nil
	} else if len(paths) > 0 {
		title = fmt.Sprintf("Decisions in force for %.100s", strings.Join(paths, ", "))
	}
	var rows []screen.Decision
	for _, desk := range q.desks {
		contents, err := desk.Contents(ctx)
		if err != nil {
			return err
		}
		root, err := viewURL(ctx, desk)
		if err != nil {
			return err
		}
		picks, err := picksOf(ctx, desk)
		if err != nil {
			return err
		}
		for _, row := range decisionRows(contents, paths) {
			row.Pick = picks[filedADR{row.ID, row.File}]
			if row.Origin, row.URL = v.origin(desk), lineURL(root, row.File, row.Line); all || row.InForce {
				rows = append(rows, row)
			}
		}
	}
	if len(rows) == 0 {
		v.say(ctx, fmt.Sprintf("%s: none. %s decisions all lists the whole ledger, and %[2]s search takes a question.", title, v.in.Command))
		return nil
	}
	v.tell(ctx, screen.Decisions(title, rows, fmt.Sprintf("%s show %s opens one, and %[1]s search takes a question.", v.in.Command, rows[0].ID)))
	return nil
}

// filedADR tells apart the files of a folder that share a number.
type filedADR struct{ id, path string }

// picksOf returns, for each ADR, the value by which openDecision finds it again.
func picksOf(ctx context.Context, desk Desk) (map[filedADR]string, error) {
	listings, err := desk.Cards(ctx)
	picks := map[filedADR]string{}
	for _, listing := range listings {
		for i, d := range listing.Decisions {
			picks[filedADR{d.ID, d.Path}] = fmt.Sprintf("%s:%s:%d", desk.ID(), listing.Key, i)
		}
	}
	return picks, err
}

// openDecision shows the ADR that was picked below a list.
func (v *visit) openDecision(ctx context.Context, pick string) error {
	id, rest, _ := strings.Cut(pick, ":")
	key, place, _ := strings.Cut(rest, ":")
	desk, err := v.desk(reconcile.RegisterID(id))
	if err != nil {
		return err
	}
	subject, err := v.subject(ctx, desk, gate.Key(key))
	if err != nil {
		return err
	}
	contents, err := desk.Contents(ctx)
	if err != nil {
		return err
	}
	if i, err := strconv.Atoi(place); err == nil && i >= 0 && i < len(subject.Decisions) {
		if adr, found := subject.Decisions[i].In(contents); found {
			v.tell(ctx, screen.ADR(adr, query.NewLedger(contents).Of(adr), subject))
			return nil
		}
	}
	return refusal("That decision is no longer in the ledger. /rfc decisions lists those that are.")
}

// foundADR is an ADR, and the card that takes the acts on it.
type foundADR struct {
	desk     Desk
	adr      register.ADR
	standing query.Standing
	subject  screen.Subject
}

// findADR returns the decision whose id is the argument.
func (v *visit) findADR(ctx context.Context, q argument) (found foundADR, _ error) {
	var in []Desk
	for _, desk := range q.desks {
		contents, err := desk.Contents(ctx)
		if err != nil {
			return found, err
		}
		if adrs := contents.FindADR(q.text); len(adrs) > 0 {
			in, found = append(in, desk), foundADR{desk, adrs[0], query.NewLedger(contents).Of(adrs[0]), screen.Subject{Origin: v.origin(desk)}}
		}
	}
	err := v.onlyRFC(q.text, in)
	if number, ok := register.ParseADRNumber(q.text); ok {
		err = v.only(number.String(), in)
	}
	if err != nil {
		return found, err
	}
	listings, err := found.desk.Cards(ctx)
	for _, listing := range listings {
		// Of several RFCs that became it, one that has a ruling under way comes first.
		if _, decides := listing.Decides(found.adr); decides && found.subject.Ref.Rulings == 0 {
			found.subject = v.present(found.desk, listing)
		}
	}
	return found, err
}

func (v *visit) showADR(ctx context.Context, q argument) error {
	found, err := v.findADR(ctx, q)
	if err == nil {
		v.tell(ctx, screen.ADR(found.adr, found.standing, found.subject))
	}
	return err
}

func decisionRows(contents *register.Register, paths []string) (rows []screen.Decision) {
	if len(paths) == 0 {
		ledger := query.NewLedger(contents)
		for _, adr := range contents.ADRs {
			rows = append(rows, screen.Decision{ADR: ledger.ListADR(adr, adr.Path)})
		}
		return rows
	}
	// The bot does not know which of the paths are folders.
	either := slices.Clone(paths)
	for _, name := range paths {
		either = append(either, name+"/")
	}
	for _, found := range query.For(contents, either) {
		rows = append(rows, screen.Decision{ADR: found.ADR, Why: found.Why()})
	}
	return rows
}

// lineURL shows a line of a file on the host. root is "" before the first pass.
func lineURL(root, file string, line int) string {
	if root == "" {
		return ""
	}
	address := root + (&url.URL{Path: file}).EscapedPath()
	if line > 1 {
		address += "?plain=1#L" + strconv.Itoa(line)
	}
	return address
}
