package translate

import (
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"askproxy/schema"
	"askproxy/translate/lesson"
)

const (
	// unchecked is how long an answer is given again without a look at the schema.
	unchecked = 2 * time.Second
	// An entry keeps its schema alive, so the next translation drops it once it has been idle for a minute.
	cacheEntries = 2048
	idle         = time.Minute
)

// cache holds recent translations, apart for each account, database and sql_mode.
type cache struct {
	entries *lru.Cache[cacheKey, cached]
}

type cacheKey struct {
	session           schema.Session
	question, earlier string
}

type cached struct {
	reading       *reading
	answer        *Answer
	minConfidence float64
	explained     bool
	at            time.Time
}

func newCache() *cache {
	entries, _ := lru.New[cacheKey, cached](cacheEntries) // fails only for a size below one
	return &cache{entries}
}

func (c *cache) get(request Request) (cached, bool) {
	key := cacheKey{session: request.Session, question: request.Question}
	if e, ok := c.entries.Get(key); ok && (len(request.Earlier) == 0 || !e.reading.incomplete() && !request.followsExample()) {
		return e, true
	}
	key.earlier = strings.Join(request.Earlier, "\x00")
	return c.entries.Get(key)
}

// recent returns an answer that needs no check, or nil. Running its SQL proves the caller's rights, but an
// explanation or a decline would show names without that.
func (c *cache) recent(request Request) *Answer {
	e, ok := c.get(request)
	if !ok || request.Explain || e.explained || e.answer.Decline != "" || e.minConfidence != request.MinConfidence || time.Since(e.at) > unchecked {
		return nil
	}
	return e.answer
}

// reading returns what the model made of the question on this very schema and lessons, or nil.
func (c *cache) reading(request Request, book *lesson.Book) *reading {
	if e, ok := c.get(request); ok && e.reading.book == book && !e.reading.lookedUp {
		return e.reading
	}
	return nil
}

func (c *cache) add(request Request, r *reading, answer *Answer) {
	key := cacheKey{request.Session, request.Question, strings.Join(r.earlierIn(request), "\x00")}
	c.entries.Add(key, cached{r, answer, request.MinConfidence, request.Explain, time.Now()})
	for key, e, ok := c.entries.GetOldest(); ok && time.Since(e.at) > idle; key, e, ok = c.entries.GetOldest() {
		c.entries.Remove(key)
	}
}

// earlierIn returns the earlier turns if the reading depends on them.
func (r *reading) earlierIn(request Request) []string {
	if len(r.thread) == 1 {
		return nil
	}
	return request.Earlier
}

func (c *cache) forget(session schema.Session) {
	for _, key := range c.entries.Keys() {
		if key.session.Account == session.Account && key.session.Database == session.Database {
			c.entries.Remove(key)
		}
	}
}
