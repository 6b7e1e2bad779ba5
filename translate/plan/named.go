package plan

import (
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// named is the condition that a span names a row: by its key, its name, or one or both parts of a person's name.
func (s *scope) named(w *Word, t *schema.Table, span link.Span) expr {
	span = s.trimmed(span)
	numbered := len(t.Primary) == 1 && (len(t.Label) == 0 || span.First == span.Last && s.q.Words[span.First].Number)
	keyed := len(t.Primary) == 1 && s.knows(t.Primary[0], span)
	switch c := s.otherName(t, span); {
	case c != nil && !keyed:
		return s.againstSpan(w, &Node{Item: link.Of(c)}, span)
	case (numbered || keyed) && !slices.ContainsFunc(t.Label, func(c *schema.Column) bool { return s.knows(c, span) }):
		return s.againstSpan(w, &Node{Item: link.Of(t.Primary[0])}, span)
	case len(t.Label) == 0:
		return s.fail("a row of %s has no name", t.Name)
	case len(t.Label) == 1:
		return s.againstSpan(w, &Node{Item: link.Of(t.Label[0])}, span)
	case w.pattern != "":
		return s.like(w, s.label(t), span)
	case w != equality(w):
		return s.fail("names of %s have no order", t.Name)
	}
	var options []expr
	for _, parts := range s.readings(t, span) {
		var tests []expr
		for i, part := range parts {
			if part != nil {
				tests = append(tests, s.againstText(byName["="], s.column(t.Label[i]), *part))
			}
		}
		options = append(options, combine("AND", tests...))
	}
	e := apply(w, expr{english: "the name in " + t.Name}, s.text(s.q.Quote(span)))
	if e.sql = combine("OR", options...).sql; w.Name == "<>" {
		e.sql = "NOT (" + e.sql + ")"
	}
	return e
}

// otherName returns the one column outside a table's label that holds a span, such as an email address or a serial
// number, or nil. A name that a sample lacks may still be in the label, so then the column must identify its row.
func (s *scope) otherName(t *schema.Table, span link.Span) *schema.Column {
	inLabel := slices.ContainsFunc(t.Label, func(c *schema.Column) bool {
		_, match := s.q.Resolve(c, s.q.Quote(span))
		return match != link.Unknown
	})
	if inLabel || len(t.Label) > 1 && s.knownName(t, span) || span.First == span.Last && s.q.Words[span.First].Number {
		return nil
	}
	sampled := slices.ContainsFunc(t.Label, func(c *schema.Column) bool { return !c.Complete })
	holders := slices.DeleteFunc(slices.Clone(t.Stored()), func(c *schema.Column) bool {
		return c.Kind != schema.Text || sampled && !c.Identifies() || !s.knows(c, span)
	})
	if len(holders) != 1 {
		return nil
	}
	return holders[0]
}

func (s *scope) knows(c *schema.Column, span link.Span) bool {
	_, match := s.q.Resolve(c, s.q.Quote(span))
	return match == link.Exact
}

// reading gives the words of the given name and of the family name. Either may be nil.
type reading [2]*link.Span

// readings returns the ways to read a span as a person's name: those that stored values bear out, or else all that
// put the given name first.
func (s *scope) readings(t *schema.Table, span link.Span) []reading {
	usual, reversed := []reading{{&span, nil}, {nil, &span}}, []reading{}
	for i := span.First; i < span.Last; i++ {
		if s.q.Words[i].End == s.q.Words[i+1].Start {
			continue
		}
		left, right := &link.Span{First: span.First, Last: i}, &link.Span{First: i + 1, Last: span.Last}
		if s.q.Words[i].Text == "," && i > span.First {
			left.Last--
			left, right = right, left
		}
		usual, reversed = append(usual, reading{left, right}), append(reversed, reading{right, left})
	}
	for _, all := range [][]reading{usual, reversed} {
		known := slices.DeleteFunc(slices.Clone(all), func(r reading) bool { return !s.bornOut(t, r) })
		if len(known) > 0 && (t.Label[0].Complete && t.Label[1].Complete || len(usual) > 2) {
			return known
		}
	}
	if len(usual) > 2 {
		return usual[2:]
	}
	return usual
}

func (s *scope) bornOut(t *schema.Table, r reading) bool {
	return (r[0] == nil || s.knows(t.Label[0], *r[0])) && (r[1] == nil || s.knows(t.Label[1], *r[1]))
}

func (s *scope) knownName(t *schema.Table, span link.Span) bool {
	return s.bornOut(t, s.readings(t, span)[0])
}
