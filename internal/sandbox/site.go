package sandbox

import (
	"bytes"
	"cmp"
	"io/fs"
	"net/http"
	"sync"
	"testing/fstest"
	"time"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// siteServer stands in for GitHub Pages: it serves a site that is built anew
// whenever the default branch has moved.
type siteServer struct {
	repo  *fakegithub.Repo
	build func(fs.FS) (map[string][]byte, error)

	mu    sync.Mutex
	head  string
	files map[string][]byte
}

func (s *siteServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	files, err := s.current()
	switch name := cmp.Or(r.URL.Path, "index.html"); {
	case err != nil:
		http.Error(w, "The site cannot be built: "+err.Error(), http.StatusInternalServerError)
	case files[name] == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Cache-Control", "no-cache")
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(files[name]))
	}
}

func (s *siteServer) current() (map[string][]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if head := s.repo.Head(""); head != s.head {
		contents, err := s.repo.Files(head)
		if err != nil {
			return nil, err
		}
		tree := fstest.MapFS{}
		for name, content := range contents {
			tree[name] = &fstest.MapFile{Data: []byte(content)}
		}
		files, err := s.build(tree)
		if err != nil {
			return nil, err
		}
		s.head, s.files = head, files
	}
	return s.files, nil
}
