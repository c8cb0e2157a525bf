package register

import (
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Force is what an ADR says of its own standing. Other ADRs may say more.
type Force struct {
	Accepted   bool // now or once; it may since have been superseded or deprecated
	Superseded bool // wholly
	Deprecated bool
	Amended    bool // by its status, or by a dated note
	// SupersededInPart and SupersedesInPart qualify the ADR's links.
	SupersededInPart, SupersedesInPart bool
}

var (
	inPart      = pattern.Lazy(`(?i)\bpart(?:ly|ial|ially)\b|\bin part\b|\bparts? of\b`)
	amendedNote = pattern.Lazy(`\n[*_]*Amended \(\d{4}-`)
)

// Force reads the ADR's status. A file with none is accepted.
func (a ADR) Force() Force {
	e := a.parsed()
	var f Force
	for _, field := range e.fields {
		if field.name != "status" && !strings.Contains(field.name, "supersede") || len(field.value) <= len("superseded") && field.name == "status" {
			continue
		}
		for line := range strings.Lines(strings.ToLower(field.name + " " + field.value)) {
			if line = linksAsIDs(line); inPart().MatchString(line) {
				f.SupersededInPart = f.SupersededInPart || strings.Contains(line, "superseded")
				f.SupersedesInPart = f.SupersedesInPart || strings.Contains(line, "supersedes")
			}
		}
	}
	switch a.Status {
	case "accepted", "approved", "adopted", "decided", "active", "final", "implemented", "released", "promoted", "amended", "partly", "partially":
		f.Accepted = true
	case "superseded":
		f.Accepted, f.Superseded = true, !f.SupersededInPart
	case "deprecated", "obsolete", "retired":
		f.Accepted, f.Deprecated = true, true
	case "":
		f.Accepted = e.file != nil
	}
	f.Amended = a.Status == "amended" || strings.Contains(a.Text, "Amended (") && amendedNote().MatchString(a.Text)
	return f
}
