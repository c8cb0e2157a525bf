package reconcile

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/rfcgate/rfcgate/internal/gate"
)

const actsPerHour = 100

// HourlyCap limits how many acts one person may make that need no approver, so
// that nobody can spend the whole budget of writes to GitHub. Undo counts too,
// since an author could otherwise withdraw and undo without end. The count is in
// memory, so each replica has its own. The zero value is ready to use.
type HourlyCap struct {
	mu sync.Mutex
	by map[gate.UserID]*rate.Limiter
}

// spend counts a request against the person who made it, or refuses it. Call
// refund if the request is then not recorded.
func (c *HourlyCap) spend(req gate.Request) (refund func(), _ error) {
	if !req.Kind.ForAnyone() && req.Kind != gate.Undo {
		return func() {}, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	user, now := req.By.ID, time.Now()
	if c.by == nil {
		c.by = map[gate.UserID]*rate.Limiter{}
	}
	if c.by[user] == nil {
		c.by[user] = rate.NewLimiter(rate.Every(time.Hour/actsPerHour), actsPerHour)
	}
	if c.by[user].TokensAt(now) < 1 {
		return nil, &gate.Refusal{Reason: "You have raised, revised, objected or undone a great deal in the last hour, so nothing was recorded. Try again in a minute."}
	}
	spent := c.by[user].ReserveN(now, 1)
	return func() { spent.CancelAt(now) }, nil
}
