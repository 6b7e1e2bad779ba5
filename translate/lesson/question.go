package lesson

import (
	"context"
	"slices"
	"strings"

	"github.com/jinzhu/inflection"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/link/number"
	"askproxy/translate/link/period"
)

// Question is a question as the model is to read it, with the terms that it uses.
type Question struct {
	*link.Question
	Session schema.Session // the asker's
	// Examples are taught ones that resemble the question, for a model that can learn from them.
	Examples []Lesson
	uses     []use
}

// use is a term in a question.
type use struct {
	*entry
	typed      string
	start, end int // bytes
	span       link.Span
}

// Read links the last of some turns to the book's Schema, whose index it is given.
func (b *Book) Read(index *link.Index, session schema.Session, turns []string) *Question {
	turns = slices.Clone(turns)
	uses := make([][]use, len(turns))
	for i := range turns {
		turns[i], uses[i] = rewrite(index, turns[i], b.find(index, turns[i]))
	}
	last := len(turns) - 1
	q := &Question{Question: index.Read(turns[last], turns[:last]...), Session: session}
	at := 0
	for i, turn := range turns {
		at += strings.Index(q.Text[at:], turn)
		for _, u := range uses[i] {
			u.span = q.Cover(at+u.start, at+u.end)
			q.uses = append(q.uses, u)
			q.claim(u)
		}
		at += len(turn)
	}
	return q
}

func singular(words []word) []word {
	words = slices.Clone(words)
	for i, w := range words {
		if len(w.text) > 2 && (strings.HasSuffix(w.text, "s") || w.text == "people") {
			words[i].text = inflection.Singular(w.text)
		}
	}
	return words
}

// find returns the longest terms of a text that do not overlap, in order.
func (b *Book) find(index *link.Index, text string) (uses []use) {
	if len(b.terms) == 0 {
		return nil
	}
	words := wordsOf(text)
	singulars := singular(words)
	var q *link.Question
	for first := 0; first < len(words); first++ {
		for end := min(first+b.longest, len(words)); end > first; end-- {
			alike := b.terms[keyOf(singulars[first:end])]
			if len(alike) == 0 {
				continue
			}
			exact := slices.IndexFunc(alike, func(e *entry) bool { return keyOf(wordsOf(e.Phrase)) == keyOf(words[first:end]) })
			u := use{entry: alike[max(exact, 0)], start: words[first].start, end: words[end-1].end}
			if u.typed = text[u.start:u.end]; q == nil {
				q = index.Read(text)
			}
			if strings.Count(u.typed, ",") <= strings.Count(u.Phrase, ",") && !otherwiseMeant(q, q.Cover(u.start, u.end), u.item) {
				uses, first = append(uses, u), end-1
				break
			}
		}
	}
	return uses
}

// otherwiseMeant reports whether a term's words are in quotes, or in a longer name or stored value: the term "price"
// does not touch "unit price".
func otherwiseMeant(q *link.Question, span link.Span, own link.Item) bool {
	if q.Words[span.First].Quoted {
		return true
	}
	for item, levels := range q.Links {
		level := levels[span.First]
		differs := func(l link.Level) bool { return l != level }
		if item == own || level < link.WholeValue || slices.ContainsFunc(levels[span.First:span.Last+1], differs) {
			continue
		}
		first, last := span.First, span.Last
		for first > 0 && !differs(levels[first-1]) {
			first--
		}
		for last+1 < len(levels) && !differs(levels[last+1]) {
			last++
		}
		if last-first > span.Last-span.First && (level == link.WholeValue || last-first < len(q.Name(item))) {
			return true
		}
	}
	return false
}

// rewrite puts each item's own name in the place of a term that is just another name for it.
func rewrite(index *link.Index, text string, uses []use) (string, []use) {
	out, at := "", 0
	for i, u := range uses {
		name := u.typed
		if u.err == nil && u.formula() == nil {
			name = nameOf(index, u)
		}
		out, at = out+text[at:u.start], u.end
		uses[i].start, uses[i].end = len(out), len(out)+len(name)
		out += name
	}
	return out + text[at:], uses
}

// Alone, these would read as a way of asking and not as a column.
var askingWords = strings.Fields("total count number average sum value date day month year")

func nameOf(index *link.Index, u use) string {
	table, c := strings.Join(index.Name(link.Item{Table: u.item.Table}), " "), u.item.Column
	if table == "" || c != nil && len(index.Name(u.item)) == 0 {
		return u.typed
	}
	words := wordsOf(u.typed)
	plural := keyOf(singular(words)) != keyOf(words)
	switch {
	case c == nil && plural:
		return inflection.Plural(table)
	case c == nil:
		return inflection.Singular(table)
	}
	name := strings.Join(index.Name(u.item), " ")
	shared := slices.ContainsFunc(index.Schema.Tables, func(t *schema.Table) bool { return t != c.Table && t.Column(c.Name) != nil })
	if owner := inflection.Singular(table); (shared || slices.Contains(askingWords, name)) && !strings.HasPrefix(name, owner) {
		return owner + " " + name
	}
	return name
}

// claim gives a term's words to its item. Those of a column may still name a table, as in "big orders".
func (q *Question) claim(u use) {
	if u.err != nil {
		return
	}
	if q.Taught = append(q.Taught, u.item); q.Links[u.item] == nil {
		q.Links[u.item] = make([]link.Level, len(q.Words))
	}
	for item, levels := range q.Links {
		for i := u.span.First; i <= u.span.Last; i++ {
			switch {
			case item == u.item:
				levels[i] = link.WholeName
			case item.Column != nil || u.item.Column == nil || levels[i] != link.WholeName:
				levels[i] = link.Unlinked
			}
		}
		if slices.Max(levels) == link.Unlinked {
			delete(q.Links, item)
		}
	}
	start, end := q.Words[u.span.First].Start, q.Words[u.span.Last].End
	q.Numbers = slices.DeleteFunc(q.Numbers, func(m number.Mention) bool { return start <= m.Start && m.End <= end })
	q.Periods = slices.DeleteFunc(q.Periods, func(m period.Mention) bool { return start <= m.Start && m.End <= end })
	for i := u.span.First; i <= u.span.Last; i++ {
		q.Words[i].Level, q.Words[i].Number, q.Words[i].Period = link.WholeName, false, false
	}
}

// Term is a taught word of a question that is not just another name.
type Term struct {
	Typed  string
	SQL    string // its expression, with the table of each column
	Probe  string // SELECT (SQL) FROM those tables
	Column *schema.Column
}

// Terms returns the question's terms, each once.
func (q *Question) Terms() (terms []Term) {
	for _, u := range q.uses {
		if u.err == nil && u.formula() != nil && !slices.ContainsFunc(terms, func(t Term) bool { return t.Column == u.item.Column }) {
			terms = append(terms, Term{u.typed, u.resolved, u.probe, u.item.Column})
		}
	}
	return terms
}

// Typed returns a span in the user's own words.
func (q *Question) Typed(span link.Span) string {
	text, at := "", q.Words[span.First].Start
	for _, u := range q.uses {
		if overlap(u.span, span) {
			start := q.Words[u.span.First].Start
			text, at = text+q.Text[min(at, start):start]+u.typed, q.Words[u.span.Last].End
		}
	}
	return text + q.Text[at:max(at, q.Words[span.Last].End)]
}

func overlap(a, b link.Span) bool { return a.First <= b.Last && b.First <= a.Last }

// Check declines a question with a term that is out of date, or that the caller's connection cannot prepare.
func (q *Question) Check(ctx context.Context, conn schema.Conn) error {
	for i, u := range q.uses {
		if slices.ContainsFunc(q.uses[:i], func(earlier use) bool { return earlier.entry == u.entry }) {
			continue
		}
		if err := u.check(ctx, conn); err != nil {
			return err
		}
	}
	return nil
}
