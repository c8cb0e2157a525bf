package gitfs

import (
	"container/list"
	"sync"

	"golang.org/x/sync/singleflight"
)

// Cache keeps the git objects that were used last, up to a size. Objects are
// named by their content, so one cache serves every repository.
type Cache struct {
	limit   int
	flights singleflight.Group
	warned  sync.Once // that files cannot be fetched in bulk

	mu    sync.Mutex
	size  int
	order *list.List // of *object, most recent first
	bySHA map[string]*list.Element
}

// object is a commit, a tree or a blob. Nobody changes it.
type object struct {
	sha     string
	tree    string  // a commit's
	entries []entry // a tree's
	content []byte  // a blob's
}

// overhead is roughly what Go spends on an object or an entry besides its text.
const overhead = 200

func (o *object) size() int { return overhead*(1+len(o.entries)) + cap(o.content) }

// NewCache returns a cache of about limit bytes.
func NewCache(limit int) *Cache {
	return &Cache{limit: limit, order: list.New(), bySHA: map[string]*list.Element{}}
}

func (c *Cache) get(sha string) *object {
	c.mu.Lock()
	defer c.mu.Unlock()
	element := c.bySHA[sha]
	if element == nil {
		return nil
	}
	c.order.MoveToFront(element)
	return element.Value.(*object)
}

func (c *Cache) put(o *object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bySHA[o.sha] != nil {
		return
	}
	c.bySHA[o.sha] = c.order.PushFront(o)
	for c.size += o.size(); c.size > c.limit; {
		oldest := c.order.Remove(c.order.Back()).(*object)
		delete(c.bySHA, oldest.sha)
		c.size -= oldest.size()
	}
}

// load returns an object, and fetches it once however many ask at the same time.
// Only those in one repository share a fetch, since only they share its errors.
func (c *Cache) load(repo, sha string, fetch func() (*object, error)) (*object, error) {
	value, err, _ := c.flights.Do(repo+" "+sha, func() (any, error) {
		if o := c.get(sha); o != nil {
			return o, nil
		}
		o, err := fetch()
		if err != nil {
			return nil, err
		}
		o.sha = sha
		c.put(o)
		return o, nil
	})
	if err != nil {
		return nil, err
	}
	return value.(*object), nil
}
