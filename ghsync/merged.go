package ghsync

import (
	"context"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/register"
)

// result is the files at a merge, and the last base that was asked whether it holds it.
type result struct {
	files register.Files
	base  gate.SHA
	held  bool
}

// mergeResult finds whether the base holds a merge. If it does not, either the base
// was read too early, or the merge went elsewhere or was force-pushed away.
func (r *Repository) mergeResult(ctx context.Context, p pull) (result, error) {
	merge := r.pulls.results[p.Number]
	if merge.base == r.base.sha {
		return merge, nil
	}
	if p.MergeSHA == "" {
		p.MergeSHA = p.Head.SHA
	}
	since, err := r.compare(ctx, p.MergeSHA, r.base.sha)
	if err != nil {
		return result{}, err
	}
	knownLost := merge.base != "" && !merge.held
	merge = result{base: r.base.sha, held: since.descends()}
	if merge.held {
		merged, err := r.load(ctx, p.MergeSHA)
		if err != nil {
			return result{}, err
		}
		merge.files = merged.files
	} else if p.Base.Branch == r.baseName() && !knownLost {
		if err := r.confirmLoss(ctx, p.MergeSHA, since, p.MergedAt); err != nil {
			return result{}, err
		}
	}
	r.pulls.results[p.Number] = merge
	return merge, nil
}
