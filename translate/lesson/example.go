package lesson

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// example is a taught answer. Its SQL is parsed only once a question comes close to it.
type example struct {
	words []word
	entry func() *entry

	findSlots sync.Once
	slots     []slot
}

func newExample(r record, b *Book) *example {
	return &example{words: wordsOf(r.Phrase), entry: sync.OnceValue(func() *entry { return newEntry(r, b.Schema, b.sqlMode) })}
}

// Example returns the taught answer to a question, or nil. It declines if that answer is out of date, or needs a right
// that the caller lacks. The index, of the book's Schema, is asked for only if no example has the very question.
func (b *Book) Example(ctx context.Context, conn schema.Conn, session schema.Session, question string, index func() *link.Index) (*plan.Rendering, error) {
	words := wordsOf(question)
	var near []*example
	for _, x := range b.examples {
		if same(x.words, words) {
			return x.answer(ctx, conn, nil)
		}
		if x.resembles(words) {
			near = append(near, x)
		}
	}
	if len(near) == 0 {
		return nil, nil
	}
	a := &asking{Question: index().Read(question), words: words, sqlMode: b.sqlMode, lookups: maxLookups}
	if !session.InTransaction {
		a.lookUp = func(c *schema.Column, text string) (string, error) { return schema.Lookup(ctx, conn, c, text) }
	}
	var best *example
	var fewest []change
	for _, x := range near {
		x.findSlots.Do(func() { x.slots = slotsOf(x.entry(), x.words, a.Index) })
		if changes := a.match(x); changes != nil && (best == nil || len(changes) < len(fewest)) {
			best, fewest = x, changes
		}
	}
	if best == nil || a.err != nil {
		return nil, a.err
	}
	return best.answer(ctx, conn, fewest)
}

func same(a, b []word) bool {
	return slices.EqualFunc(a, b, func(a, b word) bool { return a.text == b.text })
}

// resembles is a cheap test that a question may be the example's with other values.
func (x *example) resembles(words []word) bool {
	if len(words) == 0 || len(x.words) == 0 {
		return false
	}
	shared := 0
	for _, w := range x.words {
		if slices.ContainsFunc(words, func(other word) bool { return other.text == w.text }) {
			shared++
		}
	}
	return 3*shared >= len(x.words) || words[0].text == x.words[0].text || words[len(words)-1].text == x.words[len(x.words)-1].text
}

func (x *example) answer(ctx context.Context, conn schema.Conn, changes []change) (*plan.Rendering, error) {
	e := x.entry()
	if err := e.check(ctx, conn); err != nil {
		return nil, err
	}
	r := &plan.Rendering{SQL: e.SQL, Reading: `The taught example "` + e.Phrase + `"`, Tables: e.tables}
	var edits []edit
	for _, c := range changes {
		edits = append(edits, c.edits...)
		r.Reading += fmt.Sprintf(", with %s in place of %s", c.now, c.was)
	}
	slices.SortFunc(edits, func(a, b edit) int { return b.first - a.first })
	for _, edit := range edits {
		tokens := e.statement.tokens
		r.SQL = r.SQL[:tokens[edit.first].start] + edit.sql + r.SQL[tokens[edit.last].end:]
	}
	return r, nil
}

const (
	maxLookups   = 4 // each is an index probe, or 5,000 rows
	maxSlotWords = 12
)

// asking is a question that is being held against examples.
type asking struct {
	*link.Question
	words   []word
	sqlMode string
	lookUp  func(*schema.Column, string) (string, error) // nil where no rows may be read
	lookups int
	err     error
}

// match returns what makes an example answer the question, or nil if it cannot.
func (a *asking) match(x *example) []change {
	failed := map[[2]int]bool{}
	// from matches the example's words after slot i-1 with the question's from word at.
	var from func(i, at int) ([]change, bool)
	from = func(i, at int) ([]change, bool) {
		start, end := 0, len(x.words)
		if i > 0 {
			start = x.slots[i-1].last + 1
		}
		if i < len(x.slots) {
			end = x.slots[i].first
		}
		first := at + end - start
		if failed[[2]int{i, at}] || first > len(a.words) || !same(x.words[start:end], a.words[at:first]) {
			return nil, false
		}
		if i == len(x.slots) {
			return nil, first == len(a.words)
		}
		s := x.slots[i]
		for next := first + 1; next <= min(first+maxSlotWords, len(a.words)); next++ {
			rest, ok := from(i+1, next)
			if ok && same(x.words[s.first:s.last+1], a.words[first:next]) {
				return rest, true
			}
			if !ok {
				continue
			}
			if c := s.fill(a, a.words[first:next]); c.edits != nil {
				return append([]change{c}, rest...), true
			}
		}
		failed[[2]int{i, at}] = true
		return nil, false
	}
	changes, _ := from(0, 0)
	return changes
}

// stored returns the value of a column that some words surely name, or nothing.
func (a *asking) stored(c *schema.Column, words []word) string {
	text := a.Text[words[0].start:words[len(words)-1].end]
	if value, match := a.Resolve(c, text); match >= link.Same {
		return value
	}
	if c.Complete || a.lookUp == nil || a.lookups == 0 || a.err != nil {
		return ""
	}
	var value string
	a.lookups--
	value, a.err = a.lookUp(c, strings.TrimSpace(text))
	return value
}
