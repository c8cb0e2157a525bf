package handlers

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/rfcgate/rfcgate/config"
	"github.com/rfcgate/rfcgate/handlers/internal/webapi"
	"github.com/rfcgate/rfcgate/internal/diagnosis"
	"github.com/rfcgate/rfcgate/internal/reconcile"
)

const (
	postTrial     diagnosis.Trial = "Slack post"
	updateTrial   diagnosis.Trial = "Slack update"
	replyTrial    diagnosis.Trial = "Slack reply"
	readBackTrial diagnosis.Trial = "Slack read-back"
	cleanUpTrial  diagnosis.Trial = "Slack clean-up"
)

// trialRegister is no register's id, so a running bot passes over the trial's
// messages and refuses a click on them.
const trialRegister = "trial"

// Trial returns the trial of a register's channel: it posts a card, updates it,
// replies to it, reads both back and deletes them.
func (a *App) Trial(r config.Register) diagnosis.Writes {
	return diagnosis.Writes{
		Register: r.Name,
		Plan:     "In the Slack channel " + r.Channel + ", it posts a sample card, updates it, replies to it, reads both back and deletes them. It mentions nobody but the bot.",
		Steps: func(run *diagnosis.Run) {
			t := &trial{app: a, name: r.Channel, key: rand.Text(), began: time.Now()}
			run.CleanUp(t.cleanUp)
			run.Step(t.spareScopes)
			if !run.Step(t.post) {
				return
			}
			updated := run.Step(t.update)
			run.Step(t.answer)
			if updated { // or else nobody knows what the card should hold
				run.Step(t.readBack)
			}
		},
	}
}

// trial is one run of Trial.
type trial struct {
	app         *App
	name, key   string // the channel as it was given; what tells this run's messages from another's
	began       time.Time
	self        webapi.Self
	card, reply sent
}

// sent is one of the trial's messages.
type sent struct {
	webapi.Post
	ts      string
	unclear bool // its post failed in a way that may have left it in the channel
}

// spareScopes holds the app to the whole manifest. Diagnose asks only for the
// scopes that today's settings need, and has named those already.
func (t *trial) spareScopes(ctx context.Context) (none diagnosis.Finding) {
	self, err := t.app.directory.Self(ctx)
	lacks := lacking(self.Scopes, func(s scope) bool { return !s.neededByAny(t.app.config.Registers) })
	if err != nil || lacks == "" { // the post reports an error
		return none
	}
	return scopesTrial.Fail("The app lacks "+lacks+", which the manifest asks for.",
		addScopes+" If you left it out on purpose and nothing else fails, the bot works without it.")
}

func (t *trial) post(ctx context.Context) diagnosis.Finding {
	r, err := t.app.Resolve(ctx, config.Register{Channel: t.name})
	if err == nil {
		t.self, err = t.app.directory.Self(ctx)
	}
	if err == nil {
		t.card.Post = post(r.Channel, sampleCard(t.self, r.Channel, false))
		t.card.Label = webapi.Label{Register: trialRegister, Key: t.key, Revision: "posted"}
		err = t.send(ctx, &t.card)
	}
	if err != nil {
		return failed(postTrial, err)
	}
	return postTrial.Pass("Slack took a card with every kind of block that cards use.")
}

func (t *trial) send(ctx context.Context, m *sent) error {
	err := patiently(ctx, func() (err error) {
		m.ts, err = t.app.api.Post(ctx, m.Post)
		return err
	})
	m.unclear = isOutage(err)
	return err
}

func (t *trial) update(ctx context.Context) diagnosis.Finding {
	next := post(t.card.Channel, sampleCard(t.self, t.card.Channel, true))
	next.Label = webapi.Label{Register: trialRegister, Key: t.key, Revision: "updated"}
	if err := patiently(ctx, func() error { return t.app.api.Update(ctx, t.card.ts, next) }); err != nil {
		return failed(updateTrial, err)
	}
	t.card.Post = next
	if _, err := t.app.api.Permalink(ctx, t.card.Channel, t.card.ts); err != nil {
		return failed(updateTrial, err)
	}
	return updateTrial.Pass("Slack updated the card, and gave a link to it.")
}

func (t *trial) answer(ctx context.Context) diagnosis.Finding {
	t.reply.Post = post(t.card.Channel, sampleReply())
	t.reply.Thread, t.reply.Label = t.card.ts, webapi.Label{Register: trialRegister, Notice: t.key}
	if err := t.send(ctx, &t.reply); err != nil {
		return failed(replyTrial, err)
	}
	return replyTrial.Pass("Slack took a reply with every kind of field that forms use.")
}

func (t *trial) readBack(ctx context.Context) diagnosis.Finding {
	var dropped bool
	for _, m := range []sent{t.card, t.reply} {
		if m.ts == "" {
			continue
		}
		found, err := t.find(ctx, m)
		switch {
		case restAfter(err) > 0:
			return readBackTrial.Warn("Slack limits reading the channel, so the messages were not read back.", fixForLimit)
		case threadsClosed(m.Thread, err):
			return readBackTrial.Warn("Slack does not let the bot read threads, so after an outage it may post a reply twice. Cards and rulings are never doubled.",
				"Nothing: the bot works without it.")
		case err != nil:
			return failed(readBackTrial, err)
		case found.TS != m.ts:
			return readBackTrial.Fail("A message of the trial did not come back as it was sent, so the bot could post a card twice.",
				"Check that no other app deletes or edits messages in "+t.name+", and try again.")
		}
		_, lost := found.Label(t.self)
		dropped = dropped || lost
	}
	if dropped {
		return readBackTrial.Warn("Slack dropped the metadata. The bot knows its messages by their block ids too, and works without it.",
			"Nothing, unless another app reads the cards' metadata.")
	}
	return readBackTrial.Pass("What was posted came back with its metadata.")
}

// find returns the message with m's label, or the zero Message. It looks a few
// times, since Slack does not promise that history shows a write at once.
func (t *trial) find(ctx context.Context, m sent) (found webapi.Message, err error) {
	for try := range 3 {
		time.Sleep(time.Duration(try) * 500 * time.Millisecond)
		page := webapi.Page{Channel: m.Channel, Thread: m.Thread, Since: t.began.Add(-time.Hour)} // the clocks may differ
		err = patiently(ctx, func() error {
			return t.app.api.EachMessage(ctx, &page, func(message webapi.Message) {
				if label, _ := message.Label(t.self); label == m.Label.Short() {
					found = message
				}
			})
		})
		if err != nil || found.TS != "" {
			break
		}
	}
	return found, err
}

// cleanUp deletes the reply first: a card that has one leaves a placeholder behind.
func (t *trial) cleanUp(ctx context.Context) (none diagnosis.Finding) {
	var deleted int
	var failures []error
	for _, m := range []sent{t.reply, t.card} {
		var err error
		if m.unclear {
			var found webapi.Message
			found, err = t.find(ctx, m)
			m.ts = found.TS
		}
		if m.ts != "" {
			remove := func() error { return t.app.api.Delete(ctx, m.Channel, m.ts) }
			if err = patiently(ctx, remove); isOutage(err) {
				err = patiently(ctx, remove)
			}
			deleted++
		}
		if err != nil && !webapi.Refused(err, "message_not_found") {
			failures = append(failures, err)
		}
	}
	switch {
	case len(failures) > 0:
		return cleanUpTrial.Fail(failed(cleanUpTrial, failures[0]).Detail,
			fmt.Sprintf("If the card “%s” or its reply is in %s, have a workspace admin delete it. The bot ignores both.", sampleTitle, t.name))
	case deleted > 0:
		return cleanUpTrial.Pass("The trial's messages are deleted.")
	}
	return none
}

// mostPatience is the longest of Slack's limits that a trial waits out.
const mostPatience = 30 * time.Second

// patiently makes a call again after a short limit, which a running bot may have reached.
func patiently(ctx context.Context, call func() error) error {
	for {
		err := call()
		rest := restAfter(err)
		if rest <= 0 || rest > mostPatience {
			return err
		}
		select {
		case <-time.After(rest):
		case <-ctx.Done():
			return err
		}
	}
}

// isOutage reports whether a call failed with no refusal, and so may have taken effect.
func isOutage(err error) bool {
	failure, ok := errors.AsType[*reconcile.Failure](err)
	return ok && failure.Fix == "" && !failure.Narrow
}
