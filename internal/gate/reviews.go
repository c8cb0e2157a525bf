package gate

import (
	"maps"

	"github.com/rfcgate/rfcgate/internal/review"
	"github.com/rfcgate/rfcgate/register"
)

// Reviews remembers what each change comes to on one base, so that a pass costs
// only what is new. The zero value is ready for use.
type Reviews struct {
	base     register.Files
	contents *register.Register
	byChange map[*Change]*review.Review
	// used holds the changes that this pass has asked about.
	used map[*Change]bool
	// broken is set while the real base cannot be read, and base is the last that could.
	broken bool
}

// setBase sets the base. If that cannot be parsed, the last one stays.
func (rs *Reviews) setBase(base register.Files) error {
	if rs.contents != nil && review.SameFiles(rs.base, base) {
		return nil
	}
	contents, err := review.Read(base, rs.contents)
	if err == nil {
		*rs = Reviews{base: base, contents: contents, byChange: map[*Change]*review.Review{}, used: map[*Change]bool{}}
	}
	return err
}

func (rs *Reviews) setBroken(broken bool) {
	if rs.broken != broken {
		rs.broken = broken
		clear(rs.byChange)
	}
}

func (rs *Reviews) of(change *Change) *review.Review {
	if rs.byChange[change] == nil {
		rs.byChange[change] = rs.review(change)
	}
	rs.used[change] = true
	return rs.byChange[change]
}

// same returns the known change that has the same files as one made in this pass,
// if there is one, so that its review is not made again.
func (rs *Reviews) same(change *Change) *Change {
	for known := range rs.byChange {
		if known.MergeBase == change.MergeBase && known.Unreadable == "" && review.SameFiles(known.After, change.After) {
			return known
		}
	}
	return change
}

// prune forgets the changes that this pass had no use for.
func (rs *Reviews) prune() {
	maps.DeleteFunc(rs.byChange, func(change *Change, _ *review.Review) bool { return !rs.used[change] })
	clear(rs.used)
}

// dropBase forgets the parsed base if no change needs it. It is twice the size of
// the files, and most of a bot's registers are idle at any time.
func (rs *Reviews) dropBase() {
	if len(rs.byChange) == 0 {
		*rs = Reviews{}
	}
}

// review judges a change as it would land on the base.
func (rs *Reviews) review(c *Change) *review.Review {
	if c.Unreadable != "" {
		return review.Unreadable(c.Unreadable)
	}
	if rs.broken {
		if _, err := review.Read(c.Before, rs.contents); err != nil || c.Repairs {
			return review.Repair(c.Before, c.After, rs.contents)
		}
	}
	return review.Merged(rs.base, rs.contents, c.Before, c.After)
}
