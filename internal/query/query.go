// Package query answers list, show, search and for from a parsed register, for the
// terminal and for Slack alike. It does no I/O. The JSON of its types is what the
// commands print, and programs depend on it: only add to it.
package query

import (
	"github.com/rfcgate/rfcgate/register"
)

// RFC is a row of list.
type RFC struct {
	ID     string         `json:"id"`
	Title  string         `json:"title"`
	Status register.State `json:"status"`
	ADR    string         `json:"adr"` // the first of ADRs
	Raised string         `json:"raised"`
	Thread string         `json:"thread"`
	Line   int            `json:"line"`
	ADRs   []string       `json:"adrs"`
	Serves string         `json:"serves"`
	File   string         `json:"file,omitempty"` // of a proposal that has its own
	Note   string         `json:"note,omitempty"` // on the standing of the decisions that it became
}

// ListRFC returns an RFC's row. Its File is the path within the repository.
func (l *Ledger) ListRFC(rfc register.RFC) RFC {
	row := RFC{ID: rfc.ID(), Title: rfc.Title, Status: rfc.State, Raised: rfc.Raised,
		Thread: rfc.Thread, Line: rfc.Line, ADRs: list(rfc.ADRIDs()), Serves: rfc.Serves, File: rfc.Path, Note: l.OfRFC(rfc).Note}
	if len(row.ADRs) > 0 {
		row.ADR = row.ADRs[0]
	}
	return row
}

// ADR is a row of list --adrs.
type ADR struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	Date   string `json:"date"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Standing
}

// ListADR returns an ADR's row. file is its path as the reader would type it.
func (l *Ledger) ListADR(adr register.ADR, file string) ADR {
	return ADR{adr.ID(), adr.Title, adr.Phrase, adr.Date, file, adr.Line, l.Of(adr)}
}

// WholeRFC is what show gives of an RFC.
type WholeRFC struct {
	RFC
	File        string          `json:"file"`
	Digest      register.Digest `json:"digest"`
	Proposal    string          `json:"proposal"`
	OptionsText string          `json:"options_text"`
	Options     []Option        `json:"options"`
	Hold        string          `json:"hold"`
	Ruling      string          `json:"ruling"`
	Resolution  string          `json:"resolution"`
	Text        string          `json:"text"`
	AppliesTo   []string        `json:"applies_to"`
	InForce     bool            `json:"in_force"`
	*Links                      // of an accepted proposal that is its own record
}

// Option is a lettered option.
type Option struct {
	Letter    string `json:"letter"`
	Title     string `json:"title"`
	Text      string `json:"text"`
	Preferred bool   `json:"preferred"`
	Rejected  bool   `json:"rejected"`
}

// ShowRFC returns an RFC with its parts.
func (l *Ledger) ShowRFC(rfc register.RFC, file string) WholeRFC {
	wording, options := rfc.Wording(), []Option{}
	for _, o := range rfc.Options() {
		options = append(options, Option{o.Letter, o.Title, o.Text, o.Preferred, o.Rejected})
	}
	whole := WholeRFC{l.ListRFC(rfc), file, rfc.Digest(), wording.Proposal, wording.Options, options, rfc.Hold(), rfc.Ruling(), rfc.Resolution(), rfc.Text,
		list(rfc.AppliesTo()), l.OfRFC(rfc).InForce, nil}
	if i, isRecord := l.byPlace[place{rfc.Path, rfc.Line}]; isRecord {
		whole.Links = new(linksOf(l.adrs[i]))
	}
	return whole
}

// WholeADR is what show gives of an ADR.
type WholeADR struct {
	ADR
	Links
	AppliesTo []string `json:"applies_to"`
	Text      string   `json:"text"`
}

// Links are the ids of the decisions that one is linked to, as it writes them.
type Links struct {
	Supersedes   []string `json:"supersedes"`
	SupersededBy []string `json:"superseded_by"`
	Amends       []string `json:"amends"`
	AmendedBy    []string `json:"amended_by"`
}

// ShowADR returns an ADR with its links.
func (l *Ledger) ShowADR(adr register.ADR, file string) WholeADR {
	return WholeADR{l.ListADR(adr, file), linksOf(adr), list(adr.AppliesTo()), adr.Text}
}

func linksOf(adr register.ADR) Links {
	to := adr.Links()
	return Links{list(to.Supersedes), list(to.SupersededBy), list(to.Amends), list(to.AmendedBy)}
}

// list never returns nil, which JSON would print as null.
func list(ids []string) []string { return append([]string{}, ids...) }
