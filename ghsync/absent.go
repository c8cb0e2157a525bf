package ghsync

import "context"

// mostSought bounds the paths that are looked for in one snapshot.
const mostSought = 200

// absent returns those of some paths that the base surely lacks. It serves only a
// warning, so a failure leaves the rest untried. A base that has not moved costs no call.
func (r *Repository) absent(ctx context.Context, paths []string) []string {
	var absent []string
	for _, name := range paths[:min(len(paths), mostSought)] {
		id, err := r.base.commit.ID(ctx, name)
		if err != nil {
			break
		}
		if id == "" {
			absent = append(absent, name)
		}
	}
	return absent
}
