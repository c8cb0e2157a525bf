package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register"
)

type promoteFlags struct {
	editFlags
	options, supersedes, amends []string
	title, link, formalizes     string
	notes, decision, adr        longText
	closeThread                 bool
	number                      int
}

func (a *app) promoteCommand() *cobra.Command {
	var f promoteFlags
	cmd := &cobra.Command{
		Use:        "promote ID",
		SuggestFor: []string{"approve", "accept"},
		Short:      "Approve an RFC and write its ADR",
		Long: `Mark an RFC as promoted and write its ADR, in the ledger's own style.

The ADR states the ruling and quotes the rest of the RFC, unchanged. For a long
RFC, write the ADR yourself and pass it with --adr-file: its first "# Heading" is
the title, and rfcgate adds the number, the status, the links and its origin.

--option may be left out only where Slack would approve in one click: the RFC has
no options or exactly one preferred, and no settled or open questions.`,
		Example: `  rfcgate promote 12 --option a --dry-run
  rfcgate promote 12 --option a,c --notes "Expire carts after a week."
  rfcgate promote 12 --option b --title "Keep carts in SQL" --supersedes ADR-0003
  rfcgate promote 12 --option a --adr-file carts-adr.md`,
		Args:              arguments("ID"),
		ValidArgsFunction: a.completeIDs(&f.where, register.Open, register.Parked),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.promote(cmd, args[0], &f) },
	}
	flags := cmd.Flags()
	flags.StringSliceVar(&f.options, "option", nil, "`LETTERS` of the chosen options, or none for an RFC that has none")
	f.notes.add(cmd, "notes", "the approver's notes, kept word for word")
	flags.StringVar(&f.title, "title", "", "the ADR's `TITLE` (default: the RFC's)")
	f.decision.add(cmd, "decision", "the decision in your own words, which opens the ADR")
	f.adr.addFile(cmd, "adr", "a whole ADR in Markdown, in place of the copied one")
	flags.StringSliceVar(&f.supersedes, "supersedes", nil, "`IDS` of the ADRs that this one replaces")
	flags.StringSliceVar(&f.amends, "amends", nil, "`IDS` of the ADRs that this one changes in part")
	flags.StringVar(&f.formalizes, "formalizes", "", "`ID` of the fact in memory/continuity.md to tag")
	flags.BoolVar(&f.closeThread, "close-thread", false, "tick the box in its thread file")
	flags.IntVar(&f.number, "number", 0, "the `NUMBER` for a proposal's own file, such as its pull request's (default: the next free)")
	flags.StringVar(&f.link, "link", "", "`URL` of the discussion")
	f.add(cmd)
	return cmd
}

func (a *app) promote(cmd *cobra.Command, id string, f *promoteFlags) error {
	if err := a.readTexts(cmd, f.where.From, &f.notes, &f.decision, &f.adr); err != nil {
		return err
	}
	switch {
	case f.number < 0:
		return usagef("--number takes a number from 1 up")
	case f.adr.given && f.decision.given:
		return usagef("give --adr-file or --decision, not both; a supplied ADR states its own decision")
	case f.adr.given && strings.TrimSpace(f.adr.value) == "":
		return errors.New("--adr-file: the file is empty; write the ADR in it, or leave the flag out to have the RFC copied")
	}
	var warnings []string
	err := a.rule(cmd, id, &f.editFlags, func(r reading, rfc register.RFC, stamp register.Stamp) (register.Edit, string, error) {
		promote := register.Promote{Number: rfc.Number, ADR: r.NextADR(), Stamp: stamp, Link: f.link, Formalizes: f.formalizes, CloseThread: f.closeThread}
		var err error
		if promote.Supersedes, promote.SupersedesFiles, err = r.adrTargets(f.supersedes); err != nil {
			return nil, "", err
		}
		if promote.Amends, promote.AmendsFiles, err = r.adrTargets(f.amends); err != nil {
			return nil, "", err
		}
		if promote.As = register.RFCNumber(f.number); f.number != 0 && !r.files.Folder {
			return nil, "", usagef("--number is for a proposal in a file of its own; %s has its number", rfc.ID())
		}
		letters, draft, err := f.draft(rfc)
		promote.Options, promote.Draft = letters, draft
		result := ""
		if len(letters) > 0 {
			result += " with option (" + strings.Join(letters, "), (") + ")"
		}
		// A decided RFC is refused for that, not for the lack of a choice.
		if err != nil && rfc.State != register.Open && rfc.State != register.Parked && (rfc.Path == "" || rfc.Resolution() != "") {
			promote.Draft, err = register.Draft{Title: rfc.Title, Decision: rfc.Title}, nil
		}
		warnings = f.warnings(rfc, letters, draft)
		return promote, result, err
	})
	return a.warnUnless(err, warnings...)
}

// promotedTo says what a promotion made of an RFC: an ADR, or a file with its number.
func promotedTo(was, now register.RFC) string {
	switch adrs := now.ADRIDs(); {
	case len(adrs) > 0 && now.ID() != was.ID():
		return "is now " + now.ID() + ", promoted to " + adrs[0]
	case len(adrs) > 0:
		return "promoted to " + adrs[0]
	case now.ID() != was.ID():
		return "promoted to " + now.ID()
	}
	return "promoted"
}

// warnings lists what may make the ADR mislead. None stops the promotion.
func (f *promoteFlags) warnings(rfc register.RFC, letters []string, draft register.Draft) []string {
	var all []string
	advice := rfc.Advice(letters)
	warn := func(applies bool, text string) {
		if applies {
			all = append(all, text)
		}
	}
	warn(advice.LetteringSlip != "", advice.LetteringSlip)
	warn(advice.NeedsTitle && draft.Title == rfc.Title, "The recommended option lost, and the ADR keeps the RFC's title, which may name it. Give one that states the decision with --title.")
	if f.adr.given {
		warn(advice.OpenQuestions != "", rfc.ID()+" has open questions. Check that the ADR answers them.")
		warn(statusOfItsOwn().MatchString(draft.Supplied), "The file gives a status, which is kept only as text: the ADR is Accepted. Leave it out.")
		return all
	}
	warn(advice.OpenQuestions != "", rfc.ID()+" has open questions, which the ADR quotes as they stand. Answer them with --notes.")
	warn(advice.LeftOut != "", "The ADR leaves out what is logged under the RFC's Resolution. Put what still binds in --notes.")
	warn(advice.Long, rfc.ID()+" is long, and the ADR quotes all of it. One written for it reads better; pass that with --adr-file.")
	return all
}

var statusOfItsOwn = pattern.Lazy(`(?im)^(?:#+ +status *$|[-* ]*status\**:)`)

// warnUnless prints the warnings about an edit that was made, or returns why it was not.
func (a *app) warnUnless(err error, warnings ...string) error {
	for _, warning := range warnings {
		if err == nil && warning != "" {
			a.notef("warning: %s", warning)
		}
	}
	return err
}

func (f *promoteFlags) draft(rfc register.RFC) ([]string, register.Draft, error) {
	letters := optionLetters(f.options)
	if len(letters) == 0 {
		letter, ok := rfc.OneClick()
		if !ok && (!f.adr.given || len(rfc.Options()) > 0) {
			return nil, register.Draft{}, needsChoice(rfc)
		}
		letters = strings.Fields(letter)
	} else if slices.Equal(letters, []string{"none"}) {
		letters = nil
	}
	draft, err := rfc.Draft(register.Choice{Options: letters, Notes: f.notes.value, Title: f.title, Decision: f.decision.value, ADR: f.adr.value})
	return letters, draft, err
}

// optionLetters reads letters as people type them: a, (A), "a c".
func optionLetters(values []string) []string {
	letters := strings.FieldsFunc(strings.ToLower(strings.Join(values, " ")), func(r rune) bool {
		return strings.ContainsRune(" ()+.", r)
	})
	slices.Sort(letters)
	return slices.Compact(letters)
}

// needsChoice refuses to guess, and lists what there is to choose from.
func needsChoice(rfc register.RFC) error {
	options := rfc.Options()
	if len(options) == 0 {
		return fmt.Errorf("%s has options without letters, or settled or open questions, so its draft needs a look; read it with --option none --dry-run, and state the decision with --decision if need be", rfc.ID())
	}
	var text strings.Builder
	if slip := rfc.Advice(nil).LetteringSlip; slip != "" {
		text.WriteString(slip + " ")
	}
	fmt.Fprintf(&text, "%s needs a choice; pass --option with one or more of these letters:", rfc.ID())
	for _, option := range options {
		fmt.Fprintf(&text, "\n  (%s) %s", option.Letter, option.Title)
		if option.Preferred {
			text.WriteString(" [preferred]")
		} else if option.Rejected {
			text.WriteString(" [rejected]")
		}
	}
	return errors.New(text.String())
}
