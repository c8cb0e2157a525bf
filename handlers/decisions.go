package handlers

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/handlers/internal/screen"
	"github.com/rfcgate/rfcgate/internal/query"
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
		root, err := desk.ViewURL(ctx)
		if err != nil {
			return err
		}
		for _, row := range decisionRows(contents, paths) {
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
