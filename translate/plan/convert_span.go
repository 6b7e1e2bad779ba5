package plan

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/link/number"
)

// operand returns the span or the constant that stands for a literal as an argument of a word.
func (c *converter) operand(l literal, parent *Node) *Node {
	if l.bound {
		return &Node{Span: &l.span}
	}
	value := rational(l.text)
	if parent.is("LIMIT") && sameNumber(value, big.NewRat(1, 1)) {
		return node("ONE")
	}
	var column *schema.Column
	if subject := parent.Args[0]; parent.in(test) {
		column = choose(subject.is("VIA"), subject.Args, []*Node{nil, subject})[1].Column
	}
	searched := parent.Word.pattern != ""
	var spans []link.Span
	if value == nil || searched || column != nil && column.Kind == schema.Text {
		spans = c.typed(l.text)
	}
	if len(spans) == 0 && value != nil && !searched {
		spans = c.numbers(value, parent.in(scalar))
	}
	if len(spans) == 0 && column != nil && !searched {
		spans = c.naming(column, l.text)
	}
	if len(spans) > 0 {
		return &Node{Span: c.take(spans)}
	}
	for _, w := range Words {
		if w.class == constant && sameNumber(value, rational(w.sql)) {
			return &Node{Word: w}
		}
	}
	panic(cannot("the question does not hold the literal %q", l.text))
}

// take picks one of a literal's occurrences: in the latest turn that has any, the first that no other literal has.
func (c *converter) take(spans []link.Span) *link.Span {
	for _, narrow := range []func(link.Span) bool{
		func(s link.Span) bool { return !c.q.Words[s.First].Earlier },
		func(s link.Span) bool { return !c.taken[s] },
		func(s link.Span) bool { return c.q.Words[s.First].Quoted },
	} {
		spans = preferring(spans, narrow)
	}
	c.taken[spans[0]] = true
	return &spans[0]
}

// preferring returns the spans that meet a test, or all if none does.
func preferring(spans []link.Span, test func(link.Span) bool) []link.Span {
	kept := slices.DeleteFunc(slices.Clone(spans), func(s link.Span) bool { return !test(s) })
	return choose(len(kept) > 0, kept, spans)
}

// typed returns the places where the question spells a text out. Those in the same letter case go first: the grade A
// is not the article.
func (c *converter) typed(text string) []link.Span {
	first, found := c.q.Find(text)
	if !found {
		return nil
	}
	var spans []link.Span
	for s := (link.Span{Last: first.Last - first.First}); s.Last < len(c.q.Words); s.First, s.Last = s.First+1, s.Last+1 {
		if schema.Fold(c.q.Quote(s)) == schema.Fold(c.q.Quote(first)) {
			spans = append(spans, s)
		}
	}
	if first.First < first.Last || c.q.Words[first.First].Content() && len(text) > 1 {
		return spans
	}
	return preferring(spans, func(s link.Span) bool { return c.q.Quote(s) == text })
}

// numbers returns the spans that are read as a value. In arithmetic, 20% is 0.2.
func (c *converter) numbers(value *big.Rat, arithmetic bool) []link.Span {
	var spans []link.Span
	for _, m := range c.q.Numbers {
		read := rational(m.Value)
		if m.Percent && arithmetic && read != nil {
			read.Quo(read, big.NewRat(100, 1))
		}
		if !sameNumber(read, value) {
			continue
		}
		span := c.q.Cover(m.Start, m.End)
		for i := span.First; i <= span.Last; i++ { // a currency or percent sign is read with the digits beside it
			if sameNumber(rational(strings.ReplaceAll(c.q.Words[i].Text, ",", "")), value) {
				span = link.Span{First: i, Last: i}
			}
		}
		spans = append(spans, span)
	}
	for i, w := range c.q.Words {
		if found := number.Find(w.Text); len(spans) == 0 && !w.Number && len(found) == 1 && sameNumber(rational(found[0].Value), value) {
			spans = append(spans, link.Span{First: i, Last: i})
		}
	}
	return spans
}

// maxNamingWords is how many more words than a stored value has may name it: "United States of America" for USA.
const maxNamingWords = 3

var sexes = regexp.MustCompile(`(?i)^((fe)?males?|m[ae]n)$`)

// naming returns the spans that resolve most surely to a stored value. A likeness counts only where one text has it.
func (c *converter) naming(column *schema.Column, value string) []link.Span {
	var spans []link.Span
	best, longest := link.Partial, 2*len(strings.Fields(value))+maxNamingWords
	telling := func(i int) bool { return c.q.Words[i].Content() || c.q.Quote(link.Span{First: i, Last: i}) == "US" }
	for first := range c.q.Words {
		for last := first; last < min(first+longest, len(c.q.Words)); last++ {
			span := link.Span{First: first, Last: last}
			if !telling(first) || !telling(last) {
				continue
			}
			stored, match := c.q.Resolve(column, c.q.Quote(span))
			if match < best || schema.Fold(strings.TrimSpace(stored)) != schema.Fold(strings.TrimSpace(value)) {
				continue
			}
			if match > best {
				best, spans = match, nil
			}
			spans = append(spans, span)
		}
	}
	within := func(a, b link.Span) bool { return a != b && b.First <= a.First && a.Last <= b.Last }
	spans = preferring(spans, func(s link.Span) bool { // all of the words that a value holds, and the fewest that suggest it
		return !slices.ContainsFunc(spans, func(other link.Span) bool { return choose(best == link.Partial, within(s, other), within(other, s)) })
	})
	if best >= link.Same {
		return spans
	}
	// Any word that begins with F resembles that code.
	spans = preferring(spans, func(s link.Span) bool { return sexes.MatchString(c.q.Quote(s)) })
	spans = slices.DeleteFunc(spans, func(s link.Span) bool { return s.First == s.Last && c.q.Words[s.First].Level == link.WholeName })
	if slices.ContainsFunc(spans, func(s link.Span) bool { return !strings.EqualFold(c.q.Quote(s), c.q.Quote(spans[0])) }) {
		return nil
	}
	return spans
}
