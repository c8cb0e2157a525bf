package cli

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/register"
)

type renumberFlags struct {
	editFlags
	line int
	file string
}

func (a *app) renumberCommand() *cobra.Command {
	var f renumberFlags
	cmd := &cobra.Command{
		Use:   "renumber OLD [NEW]",
		Short: "Give an RFC or an ADR another number",
		Long: `Give an entry a free number, move it to its place, and fix what points at it.
NEW defaults to the next number that is free both here and on the default branch.

Of two entries with one number, this takes the one that the default branch does
not have, or else the first in the file. --line or --file chooses another.`,
		Example: `  rfcgate renumber 12
  rfcgate renumber RFC-0012 RFC-0014 --line 41
  rfcgate renumber ADR-0007 8 --dry-run`,
		Args:              arguments("OLD", "[NEW]"),
		ValidArgsFunction: a.completeIDs(&f.where),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.renumber(cmd.Context(), args, &f)
		},
	}
	cmd.Flags().IntVar(&f.line, "line", 0, "which of two entries with one number, by the `LINE` of its heading")
	cmd.Flags().StringVar(&f.file, "file", "", "which of two files with one number, by its `NAME`")
	f.add(cmd, "by", "date")
	return cmd
}

// sequence is what differs between the numbers of RFCs and those of ADRs.
type sequence struct {
	claims func(r reading, id string) []claim
	next   func(r reading) int
	edit   func(to int, c claim) register.Edit
}

var (
	rfcSequence = sequence{
		func(r reading, id string) []claim { return r.rfcClaims(r.Find(id)) },
		func(r reading) int { return int(r.NextRFC()) },
		func(to int, c claim) register.Edit {
			return register.At{Path: c.ownFile, Edit: register.Renumber{From: register.RFCNumber(c.number), To: register.RFCNumber(to), Line: c.line}}
		}}
	adrSequence = sequence{
		func(r reading, id string) []claim { return r.adrClaims(r.FindADR(id)) },
		func(r reading) int { return int(r.NextADR()) },
		func(to int, c claim) register.Edit {
			return register.RenumberADR{From: register.ADRNumber(c.number), To: register.ADRNumber(to), Line: c.line, Path: c.path}
		}}
)

// numberArgument reads the number of an ADR or of an RFC, and spells it as an id.
func numberArgument(id string, ofADR bool) (int, string, error) {
	if ofADR {
		n, err := adrArgument(id)
		return int(n), n.String(), err
	}
	n, err := rfcArgument(id)
	return int(n), n.String(), err
}

func (a *app) renumber(ctx context.Context, args []string, f *renumberFlags) error {
	c, err := a.findCheckout(f.where)
	if err != nil {
		return err
	}
	// Without git, or with a default branch that cannot be read, nothing is published.
	published, err := parseFiles(c, c.Published(ctx))
	if err != nil {
		published.Register = &register.Register{}
	}
	var from string
	var mentions []string
	err = a.edit(ctx, c, &f.editFlags, func(r reading) (plan, error) {
		s, ofADR := rfcSequence, r.namesADR(args[0])
		if ofADR {
			s = adrSequence
		}
		typed := strconv.Itoa(max(s.next(r), s.next(published)))
		if len(args) > 1 {
			typed = args[1]
		}
		to, id, err := numberArgument(typed, ofADR || r.files.Folder && strings.HasPrefix(strings.ToLower(typed), "adr"))
		if err != nil {
			return plan{}, err
		}
		claims := s.claims(r, args[0])
		if len(claims) == 0 {
			_, id, err := numberArgument(args[0], ofADR)
			if r.files.Folder {
				id, err = args[0], nil
			}
			return plan{}, cmp.Or(err, r.absent(), fmt.Errorf("there is no %s; rfcgate list and rfcgate search show what there is", id))
		}
		from = claims[0].id
		chosen, err := f.choose(claims, s.claims(published, from))
		if err != nil {
			return plan{}, fmt.Errorf("%s: %w", from, err)
		}
		edit := s.edit(to, chosen)
		var settled *register.Register // whose mentions mean the entry that keeps the number
		if len(s.claims(r, from)) > 1 {
			settled = published.Register
		}
		mentions = mentionsLeft(r, edit, from, settled)
		return plan{edit, id, func(now register.RFC) string {
			if now.Path != "" {
				id = now.ID()
			}
			return fmt.Sprintf("%s is now %s: %s", from, id, chosen.title)
		}}, nil
	})
	if err == nil && len(mentions) > 0 {
		a.notef("%s is still named in %s; check by hand which entry is meant there", from, strings.Join(mentions, ", "))
	}
	return err
}

// mentionsLeft returns the entries whose prose or rulings name an id after an
// edit, unless they are in settled, which may be nil. Only a person can tell
// what they mean.
func mentionsLeft(r reading, edit register.Edit, id string, settled *register.Register) (ids []string) {
	files, err := r.Apply(edit)
	if err != nil {
		return nil
	}
	after, err := register.Parse(files)
	if err != nil {
		return nil
	}
	known := map[string]bool{}
	if settled != nil {
		for _, rfc := range settled.RFCs {
			known[rfc.Text] = true
		}
		for _, adr := range settled.ADRs {
			known[adr.Text] = true
		}
	}
	names := regexp.MustCompile(`\b` + regexp.QuoteMeta(id) + `\b`)
	check := func(entry, text string) {
		if entry != id && !known[text] && !slices.Contains(ids, entry) && names.MatchString(text) {
			ids = append(ids, entry)
		}
	}
	for _, rfc := range after.RFCs {
		check(rfc.ID(), rfc.Text)
	}
	for _, adr := range after.ADRs {
		check(adr.ID(), adr.Text)
	}
	return ids
}

// claim is one entry's use of a number.
type claim struct {
	path, shown  string // its file, in register.Files and as the user would type it
	ownFile      string // the path again, if it is a proposal's own
	number, line int
	id, title    string
}

func (r reading) rfcClaims(rfcs []register.RFC) (claims []claim) {
	for _, rfc := range rfcs {
		name := cmp.Or(rfc.Path, r.files.Register)
		claims = append(claims, claim{name, r.checkout.Display(name), rfc.Path, int(rfc.Number), rfc.Line, rfc.ID(), rfc.Title})
	}
	return claims
}

func (r reading) adrClaims(adrs []register.ADR) (claims []claim) {
	for _, adr := range adrs {
		claims = append(claims, claim{adr.Path, r.checkout.Display(adr.Path), "", int(adr.Number), adr.Line, adr.ID(), adr.Title})
	}
	return claims
}

// choose picks the entry that gives up its number. Others may already cite a
// published one, so that one keeps it.
func (f *renumberFlags) choose(claims, published []claim) (claim, error) {
	named := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool {
		return f.line != 0 && c.line != f.line || f.file != "" && path.Base(c.path) != filepath.Base(f.file)
	})
	if len(named) == 0 {
		return claim{}, fmt.Errorf("no entry with this number starts there; choose from:%s", describeClaims(claims))
	}
	for _, c := range named {
		if !slices.ContainsFunc(published, func(p claim) bool { return p.title == c.title }) {
			return c, nil
		}
	}
	return named[0], nil
}

func describeClaims(claims []claim) string {
	var text strings.Builder
	for _, c := range claims {
		fmt.Fprintf(&text, "\n  %s:%d: %s", c.shown, c.line, c.title)
	}
	return text.String()
}
