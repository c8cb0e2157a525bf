package review

import (
	"slices"
	"strconv"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// namedFiles is how many files a summary names.
const namedFiles = 2

// Summary is a predicate: "promotes RFC-0012 to ADR-0007 and supersedes ADR-0003".
func (n Group) Summary() string {
	var clauses []string
	var told []string
	for i, part := range n.RFCs {
		is := part.After
		switch {
		case !part.NeedsRuling:
		case part.Base < 0 && is.State == register.Open && is.Outline().Status == "":
			clauses = append(clauses, "adds "+is.ID())
		case part.Base < 0 && is.State == register.Open && !saysUndecided(is.Outline().Status),
			part.Before.State == is.State && !decided(is) && part.Before.Outline().Status != is.Outline().Status:
			clauses = append(clauses, "gives "+is.ID()+" the status “"+message.Squeeze(is.Outline().Status)+"”")
		case part.Base >= 0 && part.Before.State == is.State && is.State == register.Unknown:
			clauses = append(clauses, "edits "+is.ID())
		case part.Base >= 0 && part.Before.State == is.State:
			clauses = append(clauses, "edits the "+string(is.State)+" "+is.ID())
		case is.State != register.Promoted:
			clauses = append(clauses, stateVerb(is)+" "+is.ID())
		case len(is.ADRIDs()) == 0 || !overlap(is.ADRIDs(), told):
			together := []string{is.ID()}
			for _, other := range n.RFCs[i+1:] {
				if other.NeedsRuling && other.After.State == is.State && len(is.ADRIDs()) > 0 && slices.Equal(other.After.ADRIDs(), is.ADRIDs()) {
					together = append(together, other.After.ID())
				}
			}
			clauses, told = append(clauses, promotes(together, is.ADRIDs())), append(told, is.ADRIDs()...)
		case !slices.ContainsFunc(n.RFCs[:i], func(other RFCChange) bool { return slices.Equal(other.After.ADRIDs(), is.ADRIDs()) }):
			clauses, told = append(clauses, promotes([]string{is.ID()}, is.ADRIDs())), append(told, is.ADRIDs()...)
		}
	}
	for _, part := range n.ADRs {
		id := part.After.ID()
		switch {
		case part.Before.Text == "" && !slices.Contains(told, part.After.ID()):
			clauses = append(clauses, "adds "+id)
		case part.Before.Text == "":
		case part.Before.Status != part.After.Status && part.After.Status != "":
			clauses = append(clauses, "marks "+id+" "+part.After.Status)
		default:
			clauses = append(clauses, "rewords "+id)
		}
	}
	for _, f := range n.Files[:min(len(n.Files), namedFiles)] {
		clauses = append(clauses, f.Verb+" "+f.Path)
	}
	if more := len(n.Files) - namedFiles; more > 0 {
		clauses = append(clauses, "touches "+strconv.Itoa(more)+" more "+message.Plural(more, "file", "files"))
	}
	return message.And(clauses)
}

func promotes(rfcs, adrs []string) string {
	if len(adrs) == 0 {
		return "promotes " + message.And(rfcs)
	}
	return "promotes " + message.And(rfcs) + " to " + message.And(adrs)
}

// stateVerb says what a change to the entry's state does to it.
func stateVerb(entry register.RFC) string {
	switch entry.State {
	case register.Withdrawn:
		return "withdraws"
	case register.Parked:
		return "parks"
	case register.Open:
		return "reopens"
	}
	return "changes the status of"
}

// StateWords completes "RFC-0012 is …".
func StateWords(entry register.RFC) string {
	switch {
	case entry.State == register.Unknown:
		return "in a state that cannot be read (run rfcgate lint)"
	case entry.State == register.Promoted && len(entry.ADRIDs()) > 0:
		return "promoted to " + message.And(entry.ADRIDs())
	}
	return string(entry.State)
}
