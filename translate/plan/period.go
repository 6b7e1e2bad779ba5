package plan

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/link/period"
)

var (
	rangeWord = regexp.MustCompile(`(?i)\s(and|to|through|until|-|–)\s`)
	yearDigit = regexp.MustCompile(`\b(19|20)\d\d\b`)
)

// periodAt returns the period that a span stands for, and the words that it takes. A span that is part of a period
// stands for all of it, except that each end of a range is a period too.
func (r *renderer) periodAt(span link.Span) (period.Mention, link.Span, bool) {
	start, end := r.q.Words[span.First].Start, r.q.Words[span.Last].End
	alone := period.Find(r.q.Quote(span))
	touched := slices.DeleteFunc(slices.Clone(r.q.Periods), func(m period.Mention) bool { return m.End <= start || end <= m.Start })
	found := alone
	if len(touched) == 1 {
		whole := touched[0]
		outside := r.q.Text[min(whole.Start, start):start] + r.q.Text[end:max(whole.End, end)]
		// Read as a list, the ends of "between January and March 2024" share their year.
		ends := period.Find(rangeWord.ReplaceAllString(r.q.Text[whole.Start:whole.End], " vs "))
		switch {
		case len(alone) != 1 || !rangeWord.MatchString(outside):
			found, span = touched, r.q.Cover(min(whole.Start, start), max(whole.End, end))
		case len(ends) == 2 && end < whole.End:
			found = ends[:1]
		case len(ends) == 2:
			found = ends[1:]
		}
	}
	if len(found) != 1 {
		return period.Mention{}, span, false
	}
	return found[0], span, true
}

func (r *renderer) isPeriod(span link.Span) bool {
	_, _, ok := r.periodAt(span)
	return ok
}

// during compares a date with a period, as a range that an index can serve.
func (s *scope) during(w *Word, subject expr, span link.Span) expr {
	m, words, ok := s.periodAt(span)
	if !ok {
		return s.fail("%q is not a date or a period", s.q.Quote(span))
	}
	s.use(words, nil, link.Exact)
	if m.Ambiguous != "" {
		s.Ambiguous = m.Ambiguous
	}
	p := m.Period
	if w != equality(w) {
		p = p.Cutoff()
	}
	e := apply(w, subject, expr{sql: p.From(), english: p.String(), name: s.q.Quote(words)})
	if p.Instant() {
		return e
	}
	name := w.Name
	if p.Rolling() { // "more than 30 days ago" and "at least 30 days ago" both lie before the window
		name = strings.NewReplacer("<=", "<", ">=", ">=", ">", ">=").Replace(name)
	}
	forms := map[string][2]string{
		"=":  {"({0} >= {1} AND {0} < {2})", "in"},
		"<>": {"({0} < {1} OR {0} >= {2})", "outside"},
		"<":  {"{0} < {1}", "before"},
		"<=": {"{0} < {2}", "in or before"},
		">":  {"{0} >= {2}", "after"},
		">=": {"{0} >= {1}", "in or after"},
	}[name]
	e.sql, e.english = fill(forms[0], subject.sql, p.From(), p.To()), subject.english+" is "+forms[1]+" "+p.String()
	return e
}

// inYears compares a column of years with "last year" or "the 1990s".
func (s *scope) inYears(w *Word, subject expr, span link.Span) (expr, bool) {
	if subject.kind != schema.Year && !slices.Contains(schema.Words(subject.name), "year") {
		return expr{}, false
	}
	m, words, ok := s.periodAt(span)
	if !ok || words.First == words.Last && len(s.q.Quote(words)) == 4 {
		return expr{}, false
	}
	first, last, whole := m.Period.Years()
	if !whole {
		return expr{}, false
	}
	s.use(words, nil, link.Exact)
	e := apply(w, subject, expr{sql: first, english: m.Period.String(), name: s.q.Quote(words)})
	switch {
	case w.Name == ">" || w.Name == "<=":
		e.sql = fill(w.sql, subject.sql, last)
	case first != last && w.Name == "=":
		e.sql = fill("{0} BETWEEN {1} AND {2}", subject.sql, first, last)
	case first != last && w.Name == "<>":
		e.sql = fill("{0} NOT BETWEEN {1} AND {2}", subject.sql, first, last)
	}
	return e, true
}

func (s *scope) againstBucket(w *Word, n *Node, span link.Span) expr {
	subject, text := s.value(n), s.q.Quote(span)
	_, month := period.Month(text)
	switch {
	case n.is("WEEKDAY"):
		return s.onWeekdays(w, subject, span)
	case n.is("HOUR"):
		if clock, ok := period.Clock(text); ok && strings.HasSuffix(clock, ":00:00") {
			s.use(span, nil, link.Exact)
			if w.Name == ">" { // "after 6pm" includes 18:30
				w = byName[">="]
			}
			return apply(w, subject, numeral(strings.TrimPrefix(clock[:2], "0")))
		}
		return s.againstNumber(w, subject, span)
	case n.is("MONTH_NAME") && !yearDigit.MatchString(text) || n.is("MONTH") && month && span.First == span.Last:
		subject.sql = "MONTH(" + s.value(n.Args[0]).sql + ")"
		return s.inMonth(w, subject, span)
	}
	return s.during(w, s.value(n.Args[0]), span)
}

func (s *scope) inMonth(w *Word, subject expr, span link.Span) expr {
	month, ok := period.Month(s.q.Quote(span))
	if !ok {
		return s.fail("%q is not a month", s.q.Quote(span))
	}
	s.use(span, nil, link.Exact)
	return apply(w, subject, expr{sql: strconv.Itoa(month), english: s.q.Quote(span), name: s.q.Quote(span)})
}

func (s *scope) onWeekdays(w *Word, subject expr, span link.Span) expr {
	days := period.Weekdays(s.q.Quote(span))
	if len(days) == 0 || len(days) > 1 && w != equality(w) {
		return s.fail("%q is not a day of the week", s.q.Quote(span))
	}
	s.use(span, nil, link.Exact)
	subject.sql = subject.sortsBy()
	list := expr{sql: strings.ReplaceAll(strings.Trim(fmt.Sprint(days), "[]"), " ", ", "), english: s.q.Quote(span), name: s.q.Quote(span)}
	e := apply(w, subject, list)
	if len(days) > 1 {
		e.sql = subject.sql + map[string]string{"=": " IN (", "<>": " NOT IN ("}[w.Name] + list.sql + ")"
	}
	return e
}

func (s *scope) atClock(w *Word, subject expr, span link.Span) expr {
	clock, ok := period.Clock(s.q.Quote(span))
	if !ok {
		return s.fail("%q is not a time of day", s.q.Quote(span))
	}
	s.use(span, nil, link.Exact)
	return apply(w, subject, s.text(clock))
}
