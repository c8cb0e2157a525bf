package gate

import (
	"fmt"
	"slices"

	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// deletionsShown bounds the entries that one report of deletions names.
const deletionsShown = 10

// reportDeletions tells the channel of the entries that have left the base, which
// no ruling allows, and keeps their numbers from being given out again. gone are
// the records of the RFCs; a dropped record holds on to its number.
func (p *pass) reportDeletions(gone []*Record) {
	var names []string
	for _, r := range gone {
		r.drop(0, p.Now)
		r.Note = message.Say("Its entry was removed from the register.")
		if names = append(names, r.name()); r.HasCard {
			p.reply(r, Notice{Lines: []message.Line{message.Say(r.name() + " is no longer in the register on " + p.Memory.Repo.Base + ".")}})
		}
	}
	for _, adr := range p.deletedADRs() {
		names = append(names, adr.Number.String()+" (“"+message.Excerpt(adr.Title, 80)+"”)")
		if !slices.Contains(p.Memory.DeletedADRs, adr.Number) {
			p.Memory.DeletedADRs = append(slices.Clip(p.Memory.DeletedADRs), adr.Number)
		}
	}
	if len(names) == 0 {
		return
	}
	n := len(names)
	if n > deletionsShown {
		names = append(names[:deletionsShown], fmt.Sprint(n-deletionsShown, " more"))
	}
	text := message.And(names) + message.Plural(n, " was", " were") + " deleted from " + p.Memory.Repo.Base + " in " + p.Memory.Repo.Name
	if len(p.Snapshot.Authors) > 0 {
		text += " by " + message.And(p.Snapshot.Authors)
	}
	p.post(Notice{Lines: []message.Line{message.Say(text + ". No ruling deletes an entry: restore " + message.Plural(n, "it", "them") +
		" from git's history, in a pull request. " + message.Plural(n, "Its number stays", "Their numbers stay") + " taken.")}})
}

func (p *pass) deletedADRs() []register.ADR {
	if files := p.base.Files(); !p.baseChanged || files.Ledger == files.Register { // then they are the RFCs
		return nil
	}
	var deleted []register.ADR
	for _, pair := range register.PairADRs(p.lastBase.ADRs, p.base.ADRs) {
		if pair.After < 0 {
			deleted = append(deleted, p.lastBase.ADRs[pair.Before])
		}
	}
	return deleted
}
