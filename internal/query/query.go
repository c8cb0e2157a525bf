// Package query answers list, show and search from a parsed register, for the
// terminal and for Slack alike. It does no I/O. The JSON of its types is what the
// commands print, and programs depend on it: only add to it.
package query

import (
	"slices"
	"strings"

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
}

// ListRFC returns an RFC's row.
func ListRFC(rfc register.RFC) RFC {
	row := RFC{ID: rfc.Number.String(), Title: rfc.Title, Status: rfc.State, Raised: rfc.Raised,
		Thread: rfc.Thread, Line: rfc.Line, ADRs: ids(rfc.ADRs), Serves: rfc.Serves}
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
}

// ListADR returns an ADR's row. file is its path as the reader would type it.
func ListADR(adr register.ADR, file string) ADR {
	return ADR{adr.Number.String(), adr.Title, adr.Status, adr.Date, file, adr.Line}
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
func ShowRFC(rfc register.RFC, file string) WholeRFC {
	wording, options := rfc.Wording(), []Option{}
	for _, o := range rfc.Options() {
		options = append(options, Option{o.Letter, o.Title, o.Text, o.Preferred, o.Rejected})
	}
	return WholeRFC{ListRFC(rfc), file, rfc.Digest(), wording.Proposal, wording.Options, options, rfc.Hold(), rfc.Ruling(), rfc.Resolution(), rfc.Text}
}

// WholeADR is what show gives of an ADR.
type WholeADR struct {
	ADR
	Supersedes   []string `json:"supersedes"`
	SupersededBy []string `json:"superseded_by"`
	Amends       []string `json:"amends"`
	AmendedBy    []string `json:"amended_by"`
	Text         string   `json:"text"`
}

// ShowADR returns an ADR with its links.
func ShowADR(adr register.ADR, file string) WholeADR {
	return WholeADR{ListADR(adr, file), ids(adr.Supersedes), ids(adr.SupersededBy), ids(adr.Amends), ids(adr.AmendedBy), adr.Text}
}

// ids never returns nil, which JSON would print as null.
func ids(numbers []register.ADRNumber) []string {
	all := make([]string, len(numbers))
	for i, number := range numbers {
		all[i] = number.String()
	}
	return all
}

// Hit is a row of search. File is the entry's path within the repository.
type Hit struct {
	ID      string `json:"id"`
	Title   string `json:"title"`
	Status  string `json:"status"`
	Excerpt string `json:"excerpt"`
	File    string `json:"file"`
	Line    int    `json:"line"`
}

// Search finds entries, best first, after any among the texts of RFCs that have yet to merge.
func Search(r *register.Register, words string, unmerged ...string) []Hit {
	hits := []Hit{}
	if len(unmerged) > 0 {
		// Each entry was read before, so only their sum can be too large.
		content := map[string][]byte{"RFC.md": []byte(strings.Join(unmerged, "\n\n") + "\n")}
		if pending, err := register.Parse(register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: content}); err == nil {
			hits = Search(pending, words)
		}
	}
	for _, hit := range r.Search(words) {
		rfc, _ := r.RFC(hit.RFC)
		id, status := hit.RFC.String(), string(rfc.State)
		// A folder of ADRs may start at 0, so the number alone does not tell the kind.
		if hit.ADR != 0 || hit.RFC == 0 && slices.ContainsFunc(r.ADRs, func(adr register.ADR) bool { return adr.Path == hit.Path }) {
			adr, _ := r.ADR(hit.ADR)
			id, status = hit.ADR.String(), adr.Status
		}
		hits = append(hits, Hit{id, hit.Title, status, hit.Excerpt, hit.Path, hit.Line})
	}
	return hits
}
