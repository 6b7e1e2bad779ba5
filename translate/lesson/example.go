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

// Asker holds questions against a book's examples, for one caller.
type Asker struct {
	Book    *Book
	Conn    schema.Conn
	Session schema.Session
	// Index is that of the book's Schema. It is called only if no example has the very question.
	Index func() *link.Index
}

// Answer returns the taught answer to a question, or nil. It declines if that answer is out of date, or needs a right
// that the caller lacks.
func (k Asker) Answer(ctx context.Context, question string) (*plan.Rendering, error) {
	words := wordsOf(question)
	if i := slices.IndexFunc(k.Book.examples, func(x *example) bool { return same(x.words, words) }); i >= 0 {
		return k.Book.examples[i].answer(ctx, k.Conn, nil)
	}
	x, changes, err := k.closest(ctx, question)
	if x == nil {
		return nil, err
	}
	return x.answer(ctx, k.Conn, changes)
}

// closest returns the example that answers a question with the fewest edits, and what stands in each of its slots.
func (k Asker) closest(ctx context.Context, question string) (best *example, changes []change, err error) {
	var a *asking
	words := wordsOf(question)
	for _, x := range k.Book.examples {
		if !x.resembles(words) {
			continue
		}
		if a == nil {
			a = k.asking(ctx, question)
		}
		x.findSlots.Do(func() { x.slots = slotsOf(x.entry(), x.words, a.Index) })
		found := a.match(x)
		if a.err != nil {
			return nil, nil, a.err
		}
		if found != nil && (best == nil || len(editsOf(found)) < len(editsOf(changes))) {
			best, changes = x, found
		}
	}
	return best, changes, nil
}

var followUpWords = strings.Fields("what how about and now same then only just in on for during the")

// FollowUp returns the whole question that "what about France?" asks after one that an example answered, or nothing.
func (k Asker) FollowUp(ctx context.Context, earlier, question string) (string, error) {
	x, changes, err := k.closest(ctx, earlier)
	if x == nil {
		return "", err
	}
	a := k.asking(ctx, question)
	words := a.words
	for len(words) > 0 && slices.Contains(followUpWords, words[0].text) {
		words = words[1:]
	}
	var places []extent
	for i, s := range x.slots {
		// 2023 is a year before it is a count.
		if len(words) > 0 && (!s.number || len(a.Periods) == 0) && s.fill(a, words).edits != nil {
			places = append(places, changes[i].at)
		}
	}
	if len(places) != 1 {
		return "", a.err
	}
	was := wordsOf(earlier)
	return earlier[:was[places[0].first].start] + question[words[0].start:words[len(words)-1].end] + earlier[was[places[0].last].end:], a.err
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
	for _, c := range changes {
		if c.edits != nil {
			r.Reading += fmt.Sprintf(", with %s in place of %s", c.now, c.was)
		}
	}
	edits := editsOf(changes)
	slices.SortFunc(edits, func(a, b edit) int { return b.first - a.first })
	for _, edit := range edits {
		tokens := e.statement.tokens
		r.SQL = r.SQL[:tokens[edit.first].start] + edit.sql + r.SQL[tokens[edit.last].end:]
	}
	return r, nil
}
