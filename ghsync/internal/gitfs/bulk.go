package gitfs

import (
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"iter"
	"log/slog"
	"net/http"
	"path"
	"slices"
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

// fewCalls is how many files or folders are read one by one, before the caller is
// taken to be working through all that it listed.
const fewCalls = 2

// readAhead fetches a file together with others of its kind that the caller has
// listed, in the same folder or among that folder's listed relatives.
func (f *FS) readAhead(name string, file entry) error {
	if f.listed[path.Dir(name)] == nil {
		return nil
	}
	top := path.Dir(name)
	for top != "." && f.listed[path.Dir(top)] != nil {
		top = path.Dir(top)
	}
	if f.listed[top].reads++; f.listed[top].reads <= fewCalls || file.Size > maxText || f.reader.atHand(file.SHA) != nil {
		return nil
	}
	batch, size := []string{file.SHA}, file.Size
	for e := range f.listedBelow(top) {
		if !e.isPlain() || e.Size > maxText || path.Ext(e.Name) != path.Ext(name) || f.reader.atHand(e.SHA) != nil || slices.Contains(batch, e.SHA) {
			continue
		}
		if size += e.Size; size > batchBytes || len(batch) == batchFiles {
			break
		}
		batch = append(batch, e.SHA)
	}
	if len(batch) == 1 {
		return nil
	}
	return f.reader.fetchBlobs(batch)
}

// listedBelow yields the entries of a listed folder and of its listed subfolders.
func (f *FS) listedBelow(top string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for folders := []string{top}; len(folders) > 0; folders = folders[1:] {
			for _, e := range f.listed[folders[0]].entries {
				if !yield(e) {
					return
				}
				if !e.IsDir() {
					continue
				}
				if inner := path.Join(folders[0], e.Name); f.listed[inner] != nil {
					folders = append(folders, inner)
				}
			}
		}
	}
}

// listAhead fetches all the subfolders of a listed folder in one call, if several
// are missing. Where GitHub cannot list them all, each takes a call after all.
func (f *FS) listAhead(folder *listing) {
	if folder == nil || folder.listedAhead {
		return
	}
	folder.listedAhead = true
	missing := 0
	for _, e := range folder.entries {
		if e.IsDir() && f.reader.atHand(e.SHA) == nil {
			missing++
		}
	}
	if missing <= fewCalls {
		return
	}
	var all treeListing
	session := f.reader.commit.session
	if _, err := session.Get(f.reader.ctx, session.Path("/git/trees/"+folder.sha+"?recursive=1"), &all); err != nil || all.Truncated {
		return
	}
	inside := map[string][]entry{}
	for _, e := range all.Tree {
		dir := path.Dir(e.Name)
		e.Name = path.Base(e.Name)
		inside[dir] = append(inside[dir], e)
	}
	for _, e := range all.Tree {
		if e.IsDir() {
			f.reader.keep(e.SHA, newTree(inside[e.Name]))
		}
	}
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
		if content := []byte(blobs["b"+id].Text); blobID(content) == id {
			r.keep(id, &object{content: content})
			continue
		}
		group.Go(func() error {
			_, err := r.blob(id)
			return err
		})
	}
	return group.Wait()
}

// keep stores an object that came with others.
func (r reader) keep(sha string, o *object) {
	_, _ = r.object(sha, func() (*object, error) { return o, nil }) // only a fetch can fail
}

// blobID returns git's id for a file's content.
func blobID(content []byte) string {
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(content)
	return hex.EncodeToString(hash.Sum(nil))
}

func (e entry) isPlain() bool { return !e.IsDir() && e.Mode != modeSymlink && e.Mode != modeSubmodule }
