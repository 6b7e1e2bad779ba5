// Package link finds names, stored values, periods and numbers in a question.
package link

import (
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link/number"
	"askproxy/translate/link/period"
)

// Item is a table, or a column with its table.
type Item struct {
	Table  *schema.Table
	Column *schema.Column
}

// Of returns a column as an Item.
func Of(c *schema.Column) Item { return Item{c.Table, c} }

func (i Item) String() string {
	if i.Column == nil {
		return i.Table.Name
	}
	return i.Table.Name + "." + i.Column.Name
}

// Span is a run of a question's words, both ends included.
type Span struct{ First, Last int }

// Question is a question, after any earlier turns that it builds on, linked to a schema.
type Question struct {
	*Index
	Text    string
	Words   []Word
	Numbers []number.Mention
	Periods []period.Mention
	// Links holds, for each item that the question touches, how each word does so.
	Links map[Item][]Level
	// Taught are the items that the question calls by a taught term.
	Taught []Item

	found map[*schema.Column][]string // stored values looked up for this question
}

// Read links a question to the index's schema.
func (x *Index) Read(question string, earlier ...string) *Question {
	text := strings.Join(append(slices.Clone(earlier), question), " ; ")
	q := &Question{Index: x, Text: text, Words: split(text), Links: map[Item][]Level{}}
	q.Numbers, q.Periods = number.Find(text), period.Find(text)
	for i := range q.Words {
		w := &q.Words[i]
		w.Earlier = w.Start < len(text)-len(question)
		w.Number = slices.ContainsFunc(q.Numbers, func(m number.Mention) bool { return m.Start < w.End && w.Start < m.End })
		w.Period = slices.ContainsFunc(q.Periods, func(m period.Mention) bool { return m.Start < w.End && w.Start < m.End })
		if w.key != "" {
			w.stem = Stem(w.Text)
		}
	}
	q.markQuotes()
	q.link()
	return q
}

// markQuotes marks the words between quotation marks. An apostrophe within a word is not one.
func (q *Question) markQuotes() {
	open := -1
	for i, w := range q.Words {
		if !strings.Contains(`"'“”`+"`", w.Text) {
			continue
		}
		afterWord := i > 0 && q.Words[i-1].End == w.Start && q.Words[i-1].key != ""
		beforeWord := i+1 < len(q.Words) && q.Words[i+1].Start == w.End && q.Words[i+1].key != ""
		switch {
		case open < 0 && !afterWord:
			open = i
		case open >= 0 && !beforeWord:
			for j := open + 1; j < i; j++ {
				q.Words[j].Quoted = true
			}
			open = -1
		}
	}
}

// Quote returns a span as it was typed.
func (q *Question) Quote(s Span) string { return q.Text[q.Words[s.First].Start:q.Words[s.Last].End] }

// Cover returns the span of the words that overlap a range of bytes.
func (q *Question) Cover(start, end int) Span {
	first := slices.IndexFunc(q.Words, func(w Word) bool { return w.End > start })
	last := first
	for last+1 < len(q.Words) && q.Words[last+1].Start < end {
		last++
	}
	return Span{first, last}
}

// Find returns where the question holds a text as whole words, in any letter case. The latest turn is searched first.
func (q *Question) Find(text string) (Span, bool) {
	wanted := split(text)
	return q.Search(len(wanted), func(s Span) bool {
		return slices.EqualFunc(q.Words[s.First:s.Last+1], wanted, func(a, b Word) bool {
			return schema.Fold(q.Text[a.Start:a.End]) == b.Text
		})
	})
}

// Search returns the first span of a given length that meets a test, trying the latest turn before the earlier ones.
func (q *Question) Search(length int, test func(Span) bool) (Span, bool) {
	for _, earlier := range []bool{false, true} {
		for i := 0; length > 0 && i+length <= len(q.Words); i++ {
			if s := (Span{i, i + length - 1}); q.Words[i].Earlier == earlier && test(s) {
				return s, true
			}
		}
	}
	return Span{}, false
}
