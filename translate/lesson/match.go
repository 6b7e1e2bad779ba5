package lesson

import (
	"context"

	"askproxy/schema"
	"askproxy/translate/link"
)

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

func (k Asker) asking(ctx context.Context, question string) *asking {
	a := &asking{Question: k.Index().Read(question), words: wordsOf(question), sqlMode: k.Session.SQLMode, lookups: maxLookups}
	if !k.Session.InTransaction {
		a.lookUp = func(c *schema.Column, text string) (string, error) { return schema.Lookup(ctx, k.Conn, c, text) }
	}
	return a
}

// match returns what stands in each of an example's slots, or nil if the question is not of its form.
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
			if !ok {
				continue
			}
			var c change
			if !same(x.words[s.first:s.last+1], a.words[first:next]) {
				if c = s.fill(a, a.words[first:next]); c.edits == nil {
					continue
				}
			}
			c.at = extent{first, next - 1}
			return append([]change{c}, rest...), true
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
	value, a.err = a.lookUp(c, text)
	return value
}
