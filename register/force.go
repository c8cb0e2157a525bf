package register

import (
	"cmp"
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
	// inPart matches a supersession that is said to be partial, in a text whose links are ids.
	inPart = pattern.Lazy(`part(?:ly|ially)\W+super[sc]ede[sd]|super[sc]ede[sd]\W+(?:in part|partly|partially)\b|` +
		`super[sc]ede[sd](?:\W|by|and|(?:adr|rfc)\W?\d+)+(?:in part|partly|partial(?:ly)?) *(?:$|[),;:.\n])`)
	struckOut   = pattern.Lazy(`~~[^~]*~~`)
	amendedNote = pattern.Lazy(`\n[*_]*Amended \(\d{4}-`)
)

// Force reads the ADR's status. A file with none is accepted.
func (a ADR) Force() Force {
	e := a.parsed()
	var f Force
	wholly := a.Status == "superseded"
	for _, field := range e.fields {
		if field.name != "status" && !strings.Contains(field.name, "supersede") || len(field.value) <= len("superseded") && field.name == "status" {
			continue
		}
		said := strings.ToLower(field.name + " " + linksAsIDs(field.value))
		for _, phrase := range inPart().FindAllString(said, -1) {
			f.SupersedesInPart = f.SupersedesInPart || strings.Contains(phrase, "edes")
			if strings.Contains(phrase, "eded") {
				f.SupersededInPart = true
				wholly = wholly && field.name == "status" && strings.Contains(inPart().ReplaceAllString(said, ""), "eded")
			}
		}
	}
	word := a.Status
	if field, _ := e.field("status", "state"); word == "" && strings.Contains(field.value, "~~") {
		word = cmp.Or(statusWord(struckOut().ReplaceAllString(field.value, "")), "struck out")
		wholly = word == "superseded" && !f.SupersededInPart
	}
	switch word {
	case "active", "final":
		f.Accepted = !strings.HasPrefix(a.Phrase, word+" ")
	case "accepted", "approved", "adopted", "decided", "implemented", "released", "promoted", "amended", "partly", "partially":
		f.Accepted = true
	case "superseded":
		f.Accepted, f.Superseded = true, wholly
	case "deprecated", "obsolete", "retired":
		f.Accepted, f.Deprecated = true, true
	case "":
		f.Accepted = e.file != nil
	}
	f.Amended = a.Status == "amended" || strings.Contains(a.Text, "Amended (") && amendedNote().MatchString(a.Text)
	return f
}
