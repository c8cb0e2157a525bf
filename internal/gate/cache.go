package gate

import (
	"maps"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// Cache holds the parsed base, and what each change does to it, so that a pass costs
// only what is new. The zero value is ready for use.
type Cache struct {
	base     register.Files
	contents *register.Register
	byChange map[*Change]*review.Review
	// used holds the changes that this pass has asked about.
	used map[*Change]bool
	// broken is set while the real base cannot be read, and base is the last that could.
	broken bool
}

// setBase sets the base. If that cannot be parsed, the last one stays.
func (c *Cache) setBase(base register.Files) error {
	if c.contents != nil && review.SameFiles(c.base, base) {
		return nil
	}
	contents, err := review.Read(base, c.contents)
	if err == nil {
		*c = Cache{base: base, contents: contents, byChange: map[*Change]*review.Review{}, used: map[*Change]bool{}}
	}
	return err
}

func (c *Cache) setBroken(broken bool) {
	if c.broken != broken {
		c.broken = broken
		clear(c.byChange)
	}
}

// review returns what a change would do to the base, and what in it needs a ruling.
func (c *Cache) review(change *Change) *review.Review {
	if c.byChange[change] == nil {
		c.byChange[change] = c.judge(change)
	}
	c.used[change] = true
	return c.byChange[change]
}

// same returns the known change that has the same files as one made in this pass,
// if there is one, so that its review is not made again.
func (c *Cache) same(change *Change) *Change {
	for known := range c.byChange {
		if known.MergeBase == change.MergeBase && known.Unreadable == "" && review.SameFiles(known.After, change.After) {
			return known
		}
	}
	return change
}

// prune forgets the changes that this pass had no use for.
func (c *Cache) prune() {
	maps.DeleteFunc(c.byChange, func(change *Change, _ *review.Review) bool { return !c.used[change] })
	clear(c.used)
}

// dropBase forgets the parsed base if no change needs it. It is twice the size of
// the files, and most of a bot's registers are idle at any time.
func (c *Cache) dropBase() {
	if len(c.byChange) == 0 {
		*c = Cache{}
	}
}

// judge reviews a change as it would land on the base.
func (c *Cache) judge(change *Change) *review.Review {
	if change.Unreadable != "" {
		return review.Unreadable(change.Unreadable)
	}
	if c.broken {
		if _, err := review.Read(change.Before, c.contents); err != nil || change.Repairs {
			return review.Repair(change.Before, change.After, c.contents)
		}
	}
	return review.Merged(c.base, c.contents, change.Before, change.After)
}
