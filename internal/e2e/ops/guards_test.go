package ops

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack"
)

// door is a bot that takes both services' requests over HTTP, and never polls.
type door struct{ *rig.Rig }

func newDoor(t *testing.T, rfcs int) door {
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(rfcs), Sandbox: sandbox.Options{HTTP: true, Webhooks: true, Poll: time.Hour}})
	r.Card(id(rfcs), "open")
	return door{r}
}

func (d door) post(path string, q rig.Request) int {
	status, _ := q.Post("http://" + d.Listen + path)
	return status
}

// approval returns the request that a click on Approve makes.
func (d door) approval(user, rfc string) rig.Request {
	return d.Capture(func() { d.Act(user, rfc, "approve", nil) })[0]
}

// edited returns a request with parts of its payload replaced, as Slack would sign it.
func (d door) edited(q rig.Request, pairs ...string) rig.Request {
	for i := 0; i < len(pairs); i += 2 {
		from, to := []byte(url.QueryEscape(pairs[i])), []byte(url.QueryEscape(pairs[i+1]))
		if !bytes.Contains(q.Body, from) {
			d.Must(fmt.Errorf("the request holds no %s", pairs[i]))
		}
		q.Body = bytes.ReplaceAll(q.Body, from, to)
	}
	return signed(q, d.Slack.SigningSecret(), 0)
}

func signature(secret, text string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(text))
	return fmt.Sprintf("%x", mac.Sum(nil))
}

func signed(q rig.Request, secret string, age time.Duration) rig.Request {
	stamp := strconv.FormatInt(time.Now().Add(-age).Unix(), 10)
	return rig.Request{Body: q.Body, Header: http.Header{
		"Content-Type":              q.Header["Content-Type"],
		"X-Slack-Request-Timestamp": {stamp},
		"X-Slack-Signature":         {"v0=" + signature(secret, "v0:"+stamp+":"+string(q.Body))},
	}}
}

func webhook(secret, body string) rig.Request {
	return rig.Request{Body: []byte(body), Header: http.Header{
		"Content-Type": {"application/json"}, "X-Github-Event": {"push"}, "X-Hub-Signature-256": {"sha256=" + signature(secret, body)},
	}}
}

func TestOnlyWhatSlackSignedLatelyIsTaken(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	d.Command(rig.Author, "raise")
	requests := d.Capture(func() {
		d.Command(rig.Member, "list")
		d.Act(rig.Approver, id(1), "approve", nil)
		d.Submit(rig.Author, rig.Values{"title": "Keep carts in Redis", "proposal": "A deploy empties them."})
		_, err := d.Slack.OpenHome(t.Context(), rig.Member)
		d.Must(err)
	})
	secret := d.Slack.SigningSecret()
	for i, q := range requests {
		restamped := signed(q, secret, time.Hour)
		restamped.Header["X-Slack-Request-Timestamp"] = q.Header["X-Slack-Request-Timestamp"]
		for name, bad := range map[string]rig.Request{
			"unsigned":              {Body: q.Body},
			"with another secret":   signed(q, "another", 0),
			"with an empty secret":  signed(q, "", 0),
			"changed after signing": {Header: q.Header, Body: append(bytes.Clone(q.Body), ' ')},
			"too old":               signed(q, secret, 6*time.Minute),
			"from the future":       signed(q, secret, -6*time.Minute),
			"old, with a new time":  restamped,
		} {
			same(t, fmt.Sprint("request ", i, " ", name), d.post("/slack", bad), http.StatusUnauthorized)
		}
	}
	same(t, "acts", len(audit(d.Rig)), 0)
	same(t, "Home tabs", len(d.State().Homes), 0)
	for _, q := range requests {
		same(t, "a request that is four minutes old", d.post("/slack", signed(q, secret, 4*time.Minute)), http.StatusOK)
	}
	same(t, "acts", len(audit(d.Rig)), 2)
}

func TestAReplayWithinTheWindowRecordsNothing(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	approval := d.approval(rig.Approver, id(1))
	same(t, "the click", d.post("/slack", approval), http.StatusOK)
	d.Act(rig.Approver, id(1), "undo", nil)
	d.Offering(id(1), "approve")
	same(t, "its replay", d.post("/slack", approval), http.StatusOK)
	same(t, "acts", len(audit(d.Rig)), 2)
}

func TestOnlyASignedWebhookOfItsOwnRepositoryWakesTheBot(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	secret := d.Env["GITHUB_WEBHOOK_SECRET"]
	const ours, theirs = `{"repository": {"full_name": "example/shop"}}`, `{"repository": {"id": 987654, "full_name": "example/other"}}`
	same(t, "unsigned", d.post("/github", rig.Request{Body: []byte(ours)}), http.StatusUnauthorized)
	same(t, "with another secret", d.post("/github", webhook("another", ours)), http.StatusUnauthorized)
	same(t, "with Slack's signature", d.post("/github", signed(rig.Request{Body: []byte(ours)}, d.Slack.SigningSecret(), 0)), http.StatusUnauthorized)
	same(t, "of another repository", d.post("/github", webhook(secret, theirs)), http.StatusNoContent)
	same(t, "wake-ups", rig.Metrics(d.Listen)[woken], 0)

	// GitHub signs no time. A replay is harmless, since the bot only looks again.
	same(t, "its own", d.post("/github", webhook(secret, ours)), http.StatusNoContent)
	same(t, "wake-ups", rig.Metrics(d.Listen)[woken], 1)
	for _, call := range d.Calls() {
		d.Lacks(call.Path, "example/other")
	}
}

const woken = `rfcgate_webhooks_total{register="shop"}`

func TestSlacksRouteIsShutUnderSocketMode(t *testing.T) {
	t.Parallel()
	d := door{rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Sandbox: sandbox.Options{Webhooks: true}})}
	same(t, "a signed click", d.post("/slack", d.approval(rig.Approver, id(1))), http.StatusUnauthorized)
}

func TestOversizedRequestsAreRefused(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	// A bot that refuses may hang up before the client has sent everything.
	refused := func(what string, got, want int) {
		t.Helper()
		same(t, fmt.Sprint(what, " was answered ", got, " and so refused"), got == want || got == 0, true)
	}
	click := d.approval(rig.Approver, id(1))
	padded := rig.Request{Header: click.Header, Body: append(bytes.Clone(click.Body), "&pad="+strings.Repeat("x", 2<<20)...)}
	refused("a click of over 2 MB", d.post("/slack", d.edited(padded)), http.StatusRequestEntityTooLarge)
	refused("a webhook of over 25 MB", d.post("/github", webhook(d.Env["GITHUB_WEBHOOK_SECRET"], "{}"+strings.Repeat(" ", 25<<20))), http.StatusRequestEntityTooLarge)
	click.Header.Set("X-Pad", strings.Repeat("x", 128<<10))
	refused("a header of 128 kB", d.post("/slack", click), http.StatusRequestHeaderFieldsTooLarge)
	same(t, "acts", len(audit(d.Rig)), 0)
	same(t, "a signed body that is no payload", d.post("/slack", d.edited(rig.Request{Body: []byte("payload={")})), http.StatusBadRequest)
}

func TestSlowRequestsHoldUpNobodyAndAreDropped(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	begin := func(text string) net.Conn {
		conn, err := net.Dial("tcp", d.Listen)
		d.Must(err)
		t.Cleanup(func() { _ = conn.Close() })
		d.Must(conn.SetDeadline(time.Now().Add(time.Minute)))
		_, err = io.WriteString(conn, text)
		d.Must(err)
		return conn
	}
	silent := begin("POST /slack HTTP/1.1\r\n")
	large := begin("POST /github HTTP/1.1\r\nHost: bot\r\nX-Hub-Signature-256: sha256=00\r\nExpect: 100-continue\r\nContent-Length: 20000000\r\n\r\n")
	_, err := large.Read(make([]byte, 1)) // the bot now waits for its body
	d.Must(err)

	secret := d.Env["GITHUB_WEBHOOK_SECRET"]
	same(t, "a small webhook meanwhile", d.post("/github", webhook(secret, "{}")), http.StatusNoContent)
	second := begin("POST /github HTTP/1.1\r\nHost: bot\r\nX-Hub-Signature-256: sha256=00\r\nExpect: 100-continue\r\nContent-Length: 20000000\r\n\r\n")
	status := make([]byte, len("HTTP/1.1 503"))
	_, err = io.ReadFull(second, status)
	d.Must(err)
	same(t, "a second large one", string(status), "HTTP/1.1 503")
	d.Act(rig.Approver, id(1), "approve", nil)
	d.Pull("Promote")
	_, err = io.ReadAll(silent)
	d.Must(err)
}

func TestOnePersonsActsAreCapped(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	// With GitHub stalled, the raises cost no pull requests.
	d.GitHub.Intercept(func(fakegithub.Call) fakegithub.Fault { return fakegithub.Fault{Delay: time.Hour} })
	taken := 0
	for ; taken < 110; taken++ {
		d.Command(rig.Author, "raise")
		if refused := d.TrySubmit(rig.Author, rig.Values{"title": fmt.Sprint("Proposal ", taken), "proposal": "One more."}); len(refused) > 0 {
			d.Contains(fmt.Sprint(refused), "a great deal", "nothing was recorded")
			break
		}
	}
	if taken < 100 || taken == 110 {
		t.Errorf("%d submissions were taken, want about 100", taken)
	}
	d.Command(rig.Member, "raise")
	d.Submit(rig.Member, rig.Values{"title": "Someone else's", "proposal": "It is not held up."})
}

func TestOtherWorkspacesAreRefused(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 1)
	d.post("/slack", d.edited(d.approval(rig.Approver, id(1)), fakeslack.TeamID, fakeslack.OtherTeamID))
	d.Told(rig.Approver, "another workspace")
	command := d.Capture(func() { d.Command(rig.Member, "show RFC-0001") })[0]
	_, answer := d.edited(command, fakeslack.TeamID, fakeslack.OtherTeamID).Post("http://" + d.Listen + "/slack")
	d.Lacks(answer+rig.Words(d.Told(rig.Member, "another workspace")), "Proposal 1")
	same(t, "acts", len(audit(d.Rig)), 0)
}

func TestNothingInAButtonIsTrusted(t *testing.T) {
	t.Parallel()
	d := newDoor(t, 2)
	address := func(rfc string) []string { // v1, the register, the key, the digest, …
		_, rest, _ := strings.Cut(string(d.Offering(rfc, "approve").Blocks), `"v1.`)
		rest, _, _ = strings.Cut(rest, `"`)
		return strings.Split("v1."+rest, ".")
	}
	one, two := address(id(1)), address(id(2))
	for _, c := range []struct{ name, user, from, to, answer string }{
		{"an approver's button, pressed by another", rig.Member, one[2], one[2], "Only an approver"},
		{"another's name beside their id", rig.Member, `"member"`, `"approver"`, "Only an approver"},
		{"another register", rig.Approver, one[1], "00000000", "no longer serves"},
		{"another RFC's key", rig.Approver, one[2], two[2], "has changed"},
		{"another RFC's digest", rig.Approver, one[3], two[3], "has changed"},
		{"no digest", rig.Approver, one[3], "", "has changed"},
		{"a key that is SQL", rig.Approver, one[2], `x' OR ''='\u0000`, "out of date"},
		{"a later format", rig.Approver, "v1.", "v9.", "cannot read"},
		{"an outcome as its act", rig.Approver, `"approve"`, `"landed"`, "does not know"},
		{"a confirmation that nothing asked for", rig.Approver, `"approve"`, `"confirm"`, "nothing was recorded"},
	} {
		told := len(d.State().Ephemeral)
		same(t, c.name, d.post("/slack", d.edited(d.approval(c.user, id(1)), c.from, c.to)), http.StatusOK)
		d.Eventually("an answer to "+c.name, func() bool { return len(d.State().Ephemeral) > told })
		d.Contains(rig.Words(d.State().Ephemeral[told]), c.answer)
	}
	same(t, "acts", len(audit(d.Rig)), 0)
}
