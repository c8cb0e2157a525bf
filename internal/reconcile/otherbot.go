package reconcile

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Two bots with different databases cannot share a register: each posts its own
// cards, and takes the other's pull requests for a person's. Nothing can lock the
// second one out, so this file looks for its traces and reports them.

// Identity tells one database from another. A copy has the same.
type Identity struct {
	ID      string
	Created time.Time
}

// Sighting is a sign that a bot with another database serves the register. It is stored as JSON.
type Sighting struct {
	At   time.Time `json:"at"`
	Sign string    `json:"sign"` // a sentence
}

// OtherBotFix is what to do about a Sighting.
const OtherBotFix = "If that bot still runs, stop one of the two, or give both the same PostgreSQL database."

func (r *Register) warnOfOtherBot(seen Sighting) {
	r.log.Warn("another bot, with a different database, may be serving this register", "sign", seen.Sign, "fix", OtherBotFix)
}

// withWriter adds the database and the time to a card's revision. Slack keeps the
// result with the message, so the channel shows who last wrote each card.
func withWriter(revision string, by Identity) string {
	return revision + "@" + by.ID + "@" + strconv.FormatInt(time.Now().Unix(), 10)
}

// splitRevision takes apart what withWriter made. Cards of early releases have no writer.
func (card FoundCard) splitRevision() (revision, writer string, at time.Time) {
	revision, rest, _ := strings.Cut(card.Revision, "@")
	writer, rest, _ = strings.Cut(rest, "@")
	seconds, _ := strconv.ParseInt(rest, 10, 64)
	return revision, writer, time.Unix(seconds, 0).UTC()
}

// OtherWriter returns the newest write among the cards by a bot with another
// database; zero if there is none.
func OtherWriter(cards []FoundCard, own Identity) (seen Sighting) {
	for _, card := range cards {
		if _, writer, at := card.splitRevision(); writer != "" && writer != own.ID && at.After(seen.At) {
			seen = Sighting{at, fmt.Sprintf("A bot with another database (%s) wrote a card in the channel at %s.", writer, at.Format(time.RFC3339))}
		}
	}
	return seen
}

// findCards is Channel.FindCards with plain revisions. It reports any other bot that
// wrote one of the cards.
func (c *chatLoop) findCards(ctx context.Context, since time.Time) ([]FoundCard, error) {
	found, err := c.channel.FindCards(ctx, since)
	if err != nil {
		return nil, err
	}
	// Cards from before this database may be of one that was lost, so only the first
	// look at the channel mentions those.
	_, adopted := c.postings[adoptedKey]
	seen := OtherWriter(found, c.identity)
	if seen.At.After(c.otherBotSeen) && (!adopted || seen.At.After(c.identity.Created)) {
		c.otherBotSeen = seen.At
		c.warnOfOtherBot(seen)
		if err := c.leader.Commit(ctx, c.id, Findings{OtherBot: &seen}); err != nil {
			return nil, err
		}
	}
	for i := range found {
		found[i].Revision, _, _ = found[i].splitRevision()
	}
	return found, nil
}

// ownBranchName matches what follows the prefix in the names of the bot's branches.
var ownBranchName = pattern.Lazy(`^[a-z]+-\d+-[a-z_]+-[0-9a-f]{6}$`)

// watchForOtherBot reports a pull request that was opened since the last pass, on
// a branch named as the bot names its own, but in none of its records. Unlike
// OtherWriter, this shows a bot in another channel, or on a copy of this database.
func (g *gitLoop) watchForOtherBot(ctx context.Context, world gate.World) error {
	if world.Snapshot == nil {
		return nil
	}
	known, firstLook := g.newestPull, !g.sawPulls
	g.sawPulls = true
	for _, pull := range world.Snapshot.Pulls {
		g.newestPull = max(g.newestPull, pull.Number)
		name, prefixed := strings.CutPrefix(pull.Branch, world.Policy.BranchPrefix)
		if firstLook || pull.Number <= known || pull.State != gate.PullOpen || pull.Fork || !prefixed || !ownBranchName().MatchString(name) {
			continue
		}
		sameName := func(b gate.Branch) bool { return b.Name == pull.Branch }
		if slices.ContainsFunc(world.Records, func(r gate.Record) bool { return sameName(r.Branch) || slices.ContainsFunc(r.Closing, sameName) }) {
			continue
		}
		seen := Sighting{world.Now, fmt.Sprintf("Pull request %s appeared at %s on %s, a bot's branch that this database does not know.",
			pull.Number, world.Now.Format(time.RFC3339), pull.Branch)}
		g.warnOfOtherBot(seen)
		if err := g.leader.Commit(ctx, g.id, Findings{OtherBot: &seen}); err != nil {
			return err
		}
	}
	return nil
}
