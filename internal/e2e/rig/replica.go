package rig

import "github.com/rfcgate/rfcgate/internal/store/storetest"

// Replica is one of several bots on a PostgreSQL database.
type Replica struct {
	*Bot
	Address string
	Line    *storetest.Line // to the database
}

// Replica spawns one more bot on a database from storetest.Postgres.
func (r *Rig) Replica(database string) *Replica {
	r.t.Helper()
	r.Patient = true // the leader polls on while the others start and connect
	line := storetest.NewLine(r.t, database)
	r.Env["RFCGATE_DATABASE"], r.Listen = line.URL, FreeAddress(r.t)
	return &Replica{r.Spawn("--listen", r.Listen), r.Listen, line}
}

// Leads reports whether the replica says that it runs the passes.
func (p *Replica) Leads() bool { return Metrics(p.Address)["rfcgate_leader"] == 1 }

// Leader waits until one of the replicas leads.
func (r *Rig) Leader(among ...*Replica) (leader *Replica) {
	r.t.Helper()
	r.Eventually("a leader", func() bool {
		for _, leader = range among {
			if leader.Leads() {
				return true
			}
		}
		return false
	})
	return leader
}
