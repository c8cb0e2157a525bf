package faults

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// witness notes what the end state no longer shows.
type witness struct {
	// These are the test's own doing.
	attempts     []attempt
	additions    []addition
	offers       []offer
	erased       []string // the keys of RFCs that had a card deleted, and its thread with it
	handled      []int    // pull requests that a person closed or added to
	reversals    []int    // pull requests that reverse the base's first decision
	restorations []restoration
	// spoiled are the pull requests that someone merged a broken base into.
	spoiled []int
	// late is set, under the world's lock, once a service has carried out a write
	// after the bot gave up on it.
	late bool

	seeing sync.Mutex
	heads  []string // every commit that the bot's and the authors' branches have pointed at after its writes
	claims []claim
}

// addition is a person's commit on a branch other than the base.
type addition struct{ branch, sha string }

// restoration is a stretch of time that the database has forgotten, and its last event before.
type restoration struct {
	from, until time.Time
	last        int64
}

// claim is a card that said that an RFC was decided, and the base at that moment.
type claim struct{ id, state, base string }

func isBots(branch string) bool { return strings.HasPrefix(branch, "rfcgate/") }

func (w *world) witnessGitHub(c fakegithub.Call) {
	if !c.Write() || !strings.Contains(c.Path, "/git/refs") && c.Path != "/graphql" {
		return
	}
	w.seeing.Lock()
	defer w.seeing.Unlock()
	for _, branch := range w.Repo.Branches() {
		if head := w.Repo.Head(branch); (isBots(branch) || strings.HasPrefix(branch, "offer-")) && !slices.Contains(w.heads, head) {
			w.heads = append(w.heads, head)
		}
	}
}

func (w *world) witnessSlack(c fakeslack.Call, _ int) {
	var metadata fakeslack.Metadata
	_ = json.Unmarshal([]byte(c.Params.Get("metadata")), &metadata) // most calls have none
	if state := metadata.EventPayload.Str("state"); state == "promoted" || state == "withdrawn" {
		w.seeing.Lock()
		defer w.seeing.Unlock()
		w.claims = append(w.claims, claim{metadata.EventPayload.Str("rfc"), state, w.Repo.Head("")})
	}
}

// entry is an RFC or an ADR, read without package register so as not to share its mistakes.
type entry struct{ id, title, state, adr, text, path string }

var (
	heading    = regexp.MustCompile(`(?m)^## ((?:RFC|ADR)-\d+) — (.*?)(?: \{#.*\})?\n\*\*Status:\*\* (\w+)(?: → \[?(ADR-\d+))?`)
	takeMarker = regexp.MustCompile(`take\d+`)
)

// split returns a file's entries, and what stands before them.
func split(file string) (preamble string, entries []entry) {
	trim := func(text string) string {
		return strings.TrimSpace(strings.TrimSuffix(strings.TrimSpace(text), "\n---"))
	}
	end := len(file)
	for _, at := range slices.Backward(heading.FindAllStringIndex(file, -1)) {
		part := heading.FindStringSubmatch(file[at[0]:end])
		entries = append(entries, entry{part[1], part[2], strings.ToLower(part[3]), part[4], trim(file[at[0]:end]), ""})
		end = at[0]
	}
	return trim(file[:end]), entries
}

func (w *world) filesAt(commit string) map[string]string {
	files, err := w.Repo.Files(commit)
	w.Must(err)
	return files
}

// entries returns those of a file at a commit; an empty one is the base.
func (w *world) entries(commit, path string) []entry {
	_, entries := split(w.FileAt(commit, path))
	return entries
}

func (w *world) entry(commit, id string) entry {
	return first(w.entries(commit, rig.RFCFile), func(e entry) bool { return e.id == id })
}

// take tells one wording of a proposal from another: each that a test writes has a marker.
func take(text string) string { return takeMarker.FindString(text) }

// mainLine returns the commits at which the base has stood, oldest first.
func (w *world) mainLine() []fakegithub.LogEntry {
	log, err := w.Repo.Log("")
	w.Must(err)
	line := log[:1:1]
	for parents := line[0].Parents; len(parents) > 0; parents = line[len(line)-1].Parents {
		line = append(line, first(log, func(c fakegithub.LogEntry) bool { return c.SHA == parents[0] }))
	}
	slices.Reverse(line)
	return line
}

// botCommits returns every commit that the bot has put on a branch.
func (w *world) botCommits() (commits []fakegithub.LogEntry) {
	w.seeing.Lock()
	defer w.seeing.Unlock()
	for _, head := range w.heads {
		log, err := w.Repo.Log(head)
		w.Must(err)
		if log[0].Author == fakegithub.TokenLogin && len(log[0].Parents) == 1 {
			commits = append(commits, log[0])
		}
	}
	return commits
}

func keyOf(card rig.Card) string { return card.Metadata.EventPayload.Str("key") }

// first returns the first item that fits, or else the zero value.
func first[T any](items []T, fits func(T) bool) (none T) {
	if i := slices.IndexFunc(items, fits); i >= 0 {
		return items[i]
	}
	return none
}

func where[T any](items []T, fits func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !fits(item) })
}
