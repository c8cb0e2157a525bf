package gitfs

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"log/slog"
	"net/http"
	"path"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/rfcgate/rfcgate/ghsync/internal/api"
)

const (
	// A query asks for at most so many files, of so many bytes in all. GitHub gives it 10 s.
	batchFiles = 100
	batchBytes = 4 << 20
	// GraphQL cuts a file's text at this size.
	maxText = 512_000
	// singleWidth is how many files are fetched at once where each takes a call.
	singleWidth = 16
)

// readAhead notices a caller that works through a folder that it listed. When that
// reaches a file which must be fetched, the next ones of its kind come with it.
func (f *FS) readAhead(name string, file entry) error {
	folder := f.listed[path.Dir(name)]
	if folder == nil {
		return nil
	}
	if folder.reads++; folder.reads < 3 || file.Size > maxText || f.reader.atHand(file.SHA) != nil {
		return nil
	}
	var batch []string
	var size int64
	for _, e := range folder.entries {
		if e.Name < file.Name || !e.isPlain() || e.Size > maxText || path.Ext(e.Name) != path.Ext(name) || f.reader.atHand(e.SHA) != nil {
			continue
		}
		if size += e.Size; size > batchBytes || len(batch) == batchFiles {
			break
		}
		batch = append(batch, e.SHA)
	}
	if len(batch) < 2 {
		return nil
	}
	return f.reader.fetchBlobs(batch)
}

// fetchBlobs asks for all in one query. GraphQL gives text, not bytes, so a file
// counts only if it hashes to its id. The others take a call each.
func (r reader) fetchBlobs(ids []string) error {
	var fields strings.Builder
	for _, id := range ids {
		fmt.Fprintf(&fields, "b%s: object(oid: %q) { ... on Blob { text } } ", id, id)
	}
	blobs, err := api.Query[map[string]struct{ Text string }](r.ctx, r.commit.session, fields.String())
	if status := api.Status(err); status >= http.StatusBadRequest && status < http.StatusInternalServerError {
		r.commit.cache.warned.Do(func() {
			slog.Warn("GitHub refused to send files in bulk, so each takes a call.", "repo", r.commit.session.Repo(), "error", err)
		})
	}
	var group errgroup.Group
	group.SetLimit(singleWidth)
	for _, id := range ids {
		group.Go(func() (err error) {
			if content := []byte(blobs["b"+id].Text); blobID(content) == id {
				_, err = r.object(id, func() (*object, error) { return &object{content: content}, nil })
			} else {
				_, err = r.blob(id)
			}
			return err
		})
	}
	return group.Wait()
}

// blobID returns git's id for a file's content.
func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

func (e entry) isPlain() bool { return !e.IsDir() && e.Mode != modeSymlink && e.Mode != modeSubmodule }
