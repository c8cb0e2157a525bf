package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/google/go-github/v62/github"
	"golang.org/x/sync/errgroup"
)

// PageSize is the most items that GitHub puts on a page.
const PageSize = 100

// Get reads a URL into a value. Callers decode into small structs of their own:
// go-github's would keep several kilobytes for each pull request.
func (s *Session) Get(ctx context.Context, url string, into any, options ...github.RequestOption) (*github.Response, error) {
	req, err := s.NewRequest(http.MethodGet, url, nil, options...)
	if err != nil {
		return nil, err
	}
	return s.Do(ctx, req, into)
}

// Send makes a write, and reads its answer as Get does.
func Send[Answer, Body any](ctx context.Context, s *Session, method, url string, body Body) (Answer, error) {
	var answer Answer
	req, err := s.NewRequest(method, url, body)
	if err == nil {
		_, err = s.Do(ctx, req, &answer)
	}
	return answer, err
}

// Poll reads one thing again and again. While it does not change, a read is a
// 304, which GitHub does not count. The zero Poll is ready; it serves one reader.
type Poll[T any] struct {
	url, etag string
	value     T
	more      bool // the answer linked to a next page
}

// Get returns what the URL holds now.
func (p *Poll[T]) Get(ctx context.Context, s *Session, url string) (T, error) {
	var value T
	resp, err := s.Get(ctx, url, &value, func(req *http.Request) {
		if p.url == url && p.etag != "" {
			req.Header.Set("If-None-Match", p.etag)
		}
	})
	switch {
	case Status(err) == http.StatusNotModified:
		return p.value, nil
	case err != nil:
		return value, err
	}
	*p = Poll[T]{url: url, etag: resp.Header.Get("ETag"), value: value, more: resp.NextPage != 0}
	return value, nil
}

// List is a Poll for every page of a list.
type List[T any] struct{ pages []*Poll[page[T]] }

// Get returns the whole list. The pages that it had last time are read at once.
func (l *List[T]) Get(ctx context.Context, s *Session, url string) ([]T, error) {
	separator := "?"
	if strings.Contains(url, "?") {
		separator = "&"
	}
	read := func(i int) error {
		_, err := l.pages[i].Get(ctx, s, fmt.Sprintf("%s%sper_page=%d&page=%d", url, separator, PageSize, i+1))
		return err
	}
	var group errgroup.Group
	for i := range l.pages {
		group.Go(func() error { return read(i) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	var items []T
	for i := 0; ; i++ {
		if i == len(l.pages) {
			l.pages = append(l.pages, &Poll[page[T]]{})
			if err := read(i); err != nil {
				return nil, err
			}
		}
		last := l.pages[i]
		items = append(items, last.value...)
		// A full page is no proof of the end: it stays a 304 when another page appears.
		if len(last.value) < PageSize && !last.more {
			l.pages = slices.Delete(l.pages, i+1, len(l.pages))
			return items, nil
		}
	}
}

// All reads a whole list once.
func All[T any](ctx context.Context, s *Session, url string) ([]T, error) {
	return new(List[T]).Get(ctx, s, url)
}

// page is a JSON array, or the array inside one of the objects that GitHub wraps some lists in.
type page[T any] []T

func (p *page[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return json.Unmarshal(data, (*[]T)(p))
	}
	var wrapped struct {
		Statuses  []T `json:"statuses"`
		CheckRuns []T `json:"check_runs"`
		Commits   []T `json:"commits"`
	}
	err := json.Unmarshal(data, &wrapped)
	*p = slices.Concat(wrapped.Statuses, wrapped.CheckRuns, wrapped.Commits)
	return err
}
