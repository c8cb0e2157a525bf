package ops

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
	"github.com/rfcgate/rfcgate/internal/store/storetest"
)

// cluster is several replicas on one PostgreSQL database.
type cluster struct {
	*rig.Rig
	t        *testing.T
	database string
	overHTTP bool
	snag     *snag

	mu       sync.Mutex
	replicas []*rig.Replica // those that Slack's requests may reach
}

func newCluster(t *testing.T, overHTTP bool, replicas, rfcs int) *cluster {
	c := &cluster{t: t, database: storetest.Postgres(t), overHTTP: overHTTP}
	box := sandbox.Options{HTTP: overHTTP}
	c.snag = newSnag(&box)
	c.Rig = rig.New(t, rig.Options{Files: rig.OpenRFCs(rfcs), Stopped: true, Sandbox: box})
	t.Cleanup(func() { c.Lacks(c.Log(), "DATA RACE", "panic") })
	for range replicas {
		c.replicas = append(c.replicas, c.Replica(c.database))
	}
	c.Env["RFCGATE_DATABASE"] = c.database // for audit
	if overHTTP {
		balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: c.next().Address})
		}})
		t.Cleanup(balancer.Close)
		c.Slack.SetRequestURL(balancer.URL + "/slack")
	}
	c.Eventually("every replica's socket", c.connected)
	c.Card(id(rfcs), "open")
	c.Settle()
	return c
}

// next takes the replicas in turn, as the stand-in does with sockets.
func (c *cluster) next() *rig.Replica {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replicas = append(c.replicas[1:], c.replicas[0])
	return c.replicas[0]
}

func (c *cluster) all() []*rig.Replica {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.replicas)
}

func (c *cluster) connected() bool { return c.overHTTP || c.Slack.Sockets() == len(c.all()) }

func (c *cluster) others(but *rig.Replica) []*rig.Replica {
	return slices.DeleteFunc(c.all(), func(p *rig.Replica) bool { return p == but })
}

func (c *cluster) kill(victim *rig.Replica) {
	victim.Kill()
	rest := c.others(victim)
	c.mu.Lock()
	c.replicas = rest
	c.mu.Unlock()
	c.Eventually("its socket to close", c.connected)
}

func (c *cluster) exec(statement string) {
	c.t.Helper()
	conn, err := pgx.Connect(c.t.Context(), c.database)
	c.Must(err)
	defer conn.Close(c.t.Context())
	_, err = conn.Exec(c.t.Context(), statement)
	c.Must(err)
}

func (c *cluster) approve(n int) func() {
	return func() { c.Act(rig.Approver, id(n), "approve", nil) }
}

// promotedOnce merges an approval, and checks that it left one of everything.
func (c *cluster) promotedOnce(n int) {
	c.t.Helper()
	c.Land("Promote", id(n))
	card := c.Card(id(n), "promoted")
	c.Settle()
	pulls, approvals := 0, 0
	for _, pull := range c.Repo.Pulls() {
		pulls += strings.Count(pull.Title, id(n))
	}
	for _, a := range audit(c.Rig) {
		if a.RFC == id(n) && a.Act == "approve" {
			approvals++
			same(c.t, "the approval's outcome", a.Outcome, "landed")
		}
	}
	same(c.t, "pull requests", pulls, 1)
	same(c.t, "approvals", approvals, 1)
	same(c.t, "ADRs", strings.Count(c.File(rig.ADRFile), fmt.Sprintf(" — Proposal %d {#", n)), 1)
	c.saidOnce(card)
}

func (c *cluster) saidOnce(card rig.Card) {
	c.t.Helper()
	same(c.t, "cards", len(slices.DeleteFunc(c.Cards(), func(other rig.Card) bool { return other.RFC != card.RFC })), 1)
	said := map[string]bool{}
	for _, reply := range c.Thread(card) {
		if said[rig.Words(reply)] {
			c.t.Errorf("said twice: %s", rig.Words(reply))
		}
		said[rig.Words(reply)] = true
	}
}

const accepted = `rfcgate_acts_total{register="shop",result="accepted"}`

func TestEveryReplicaAcceptsActsAndOneLeads(t *testing.T) {
	overBothTransports(t, func(t *testing.T, overHTTP bool) {
		c := newCluster(t, overHTTP, 3, 4)
		for n := 1; n <= 3; n++ {
			c.approve(n)()
			c.Pull("Promote", id(n))
		}
		leaders := 0
		for _, p := range c.all() {
			same(t, "acts that a replica accepted", rig.Metrics(p.Address)[accepted], 1)
			if p.Leads() {
				leaders++
			}
		}
		same(t, "leaders", leaders, 1)
		same(t, "terms", strings.Count(c.Log(), "msg=leading"), 1)

		// Two rulings reach two replicas at once.
		card := c.Offering(id(4), "approve")
		var both sync.WaitGroup
		for _, user := range []string{rig.Approver, rig.Approver2} {
			both.Go(func() {
				if _, err := c.Slack.Click(t.Context(), fakeslack.Click{User: user, TS: card.TS, Action: "approve", Blocks: card.Blocks}); err != nil {
					t.Error(err)
				}
			})
		}
		both.Wait()
		c.promotedOnce(4)
		same(t, "people who were told that they came second", len(c.State().Ephemeral), 1)

		// A form that one replica opened is submitted to another.
		c.saidOnce(c.Raise(rig.Author, "Keep carts in Redis", "A deploy empties them.", ""))
	})
}

func TestKillingTheLeaderInMidPassLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	for i, call := range []string{"POST /git/commits", "POST /git/refs", "POST /pulls", "chat.update"} {
		overHTTP := i%2 == 0
		t.Run(fmt.Sprintf("%s/http=%t", call, overHTTP), func(t *testing.T) {
			t.Parallel()
			c := newCluster(t, overHTTP, 2, 2)
			leader := c.Leader(c.all()...)
			c.snag.catch(t, c.Rig, call, c.approve(1))
			c.kill(leader)
			c.approve(2)() // perhaps while nobody leads
			c.snag.release()
			c.Card(id(2), "waiting")
			c.Pull("Promote", id(2))
			c.promotedOnce(1)
		})
	}
}

func TestACardThatADeadLeaderPostsLateIsRemoved(t *testing.T) {
	overBothTransports(t, func(t *testing.T, overHTTP bool) {
		c := newCluster(t, overHTTP, 2, 1)
		leader := c.Leader(c.all()...)
		c.snag.catch(t, c.Rig, "chat.postMessage", func() {
			c.Command(rig.Author, "raise")
			c.Submit(rig.Author, rig.Values{"title": "Keep carts in Redis", "proposal": "A deploy empties them."})
		})
		c.kill(leader)
		card := c.Card(id(2), "open")
		c.snag.release()
		c.Eventually("the second card to be removed", func() bool { return strings.Contains(c.Log(), "removing a second copy") && len(c.Cards()) == 2 })
		c.Land(id(2))
		c.Settle()
		c.saidOnce(card)
		same(t, "pull requests", len(c.Repo.Pulls()), 1)
	})
}

func TestALeaderCutOffInMidPassIsReplacedAndComesBack(t *testing.T) {
	t.Parallel()
	for name, fail := range map[string]func(*storetest.Line){"cut": (*storetest.Line).Cut, "silent": (*storetest.Line).Silence} {
		t.Run(name, func(t *testing.T) {
			overBothTransports(t, func(t *testing.T, overHTTP bool) {
				c := newCluster(t, overHTTP, 2, 2)
				old := c.Leader(c.all()...)
				c.snag.catch(t, c.Rig, "POST /git/refs", c.approve(1))
				fail(old.Line)
				c.snag.release() // so it goes on with GitHub while it can
				successor := c.Leader(c.others(old)...)
				c.promotedOnce(1)

				status, why := rig.Get("http://" + old.Address + "/readyz")
				same(t, "readiness without the database", fmt.Sprint(status, " ", why), "503 the database does not answer\n")
				status, _ = rig.Get("http://" + old.Address + "/healthz")
				same(t, "health without the database", status, http.StatusOK)
				leads, reported := rig.Metrics(old.Address)["rfcgate_leader"]
				same(t, "it says that it does not lead", reported && leads == 0, true)

				old.Line.Reconnect()
				c.kill(successor)
				c.Leader(old)
				c.approve(2)()
				c.promotedOnce(2)
			})
		})
	}
}

// The epoch moves on while the lock seems held, as for a leader that was frozen.
func TestAReplacedLeadersCommitIsRefused(t *testing.T) {
	overBothTransports(t, func(t *testing.T, overHTTP bool) {
		c := newCluster(t, overHTTP, 2, 1)
		c.snag.catch(t, c.Rig, "POST /git/commits", c.approve(1))
		c.Reply(c.Card(id(1), "waiting"), "approved")
		c.exec(`UPDATE leadership SET epoch = epoch + 1`)
		c.snag.release()
		c.promotedOnce(1)
		before, after, _ := strings.Cut(c.Log(), `msg="no longer leading"`)
		c.Lacks(before, "pull request step")
		c.Contains(after, "msg=leading", "pull request step")
	})
}

func TestAReplicaWithoutItsDatabaseSaysThatNothingWasRecorded(t *testing.T) {
	t.Parallel()
	c := newCluster(t, false, 1, 1)
	only := c.all()[0]
	only.Line.Cut()
	c.approve(1)()
	c.Told(rig.Approver, "nothing was recorded")
	only.Line.Reconnect()
	c.approve(1)()
	c.promotedOnce(1)
}

func TestAnOlderReplicaStandsDownAfterAnUpgrade(t *testing.T) {
	t.Parallel()
	c := newCluster(t, true, 1, 1)
	only := c.all()[0]
	c.exec(`INSERT INTO rfcgate_migrations (version_id, is_applied) VALUES (9999, true)`)
	status, why := rig.Get("http://" + only.Address + "/readyz")
	same(t, "readiness", fmt.Sprint(status, " ", why), "503 a newer release has upgraded the database\n")
	calls := len(c.Calls())
	c.Push("", rig.OpenRFCs(2))
	c.Eventually("it to refuse the lead", func() bool { return strings.Contains(c.Log(), "written by a newer release") })
	same(t, "it leads", only.Leads(), false)
	same(t, "writes", len(c.WritesSince(calls)), 0)
}
