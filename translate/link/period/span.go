package period

import "time"

// span reads a range: "between March and May 2024", "from 2022 to 2023", "May 24-31, 2005".
func (s *sentence) span(i int) term {
	j := i
	if s.is(i, "between", "from") {
		j = s.skip(i+1, "the")
	}
	a := s.single(j)
	if a.end == 0 {
		a = s.countAgo(j)
	}
	if d, end := s.dayAt(j); a.end == 0 && d > 0 {
		a = term{date: &date{day: d}, end: end}
	}
	if a.end == 0 || !s.is(a.end, "to", "through", "thru", "until", "till", "-") && (!s.is(i, "between") || !s.is(a.end, "and")) {
		return term{}
	}
	b := s.otherEnd(a, s.skip(a.end+1, "the"))
	// In "compare 2023 to 2024" they are two periods, and "5 to 10 days" is not a stretch of the calendar.
	if b.end == 0 || a.period.rolling || b.period.rolling || i == j && s.is(a.end, "to") && s.compares(i) {
		return term{}
	}
	if a.date != nil && b.date != nil {
		lend(a.date, b.date)
	}
	if a.date != nil && a.date.month == 0 {
		return term{}
	}
	return join(a, b, i == j)
}

// countAgo reads the "60" of "60 to 30 days ago", which borrows its unit.
func (s *sentence) countAgo(i int) term {
	n := s.digits(i, 1, 3)
	if _, u, _, end := s.length(i + 2); n >= 0 && end > 0 && s.is(end, "ago") {
		return term{period: moment(-n, u, plural(n, u)+" ago"), end: i + 1}
	}
	return term{}
}

// otherEnd reads the end of a range, which may be short: the "31, 2005" of "May 24 to 31, 2005", or the "23" of "2022-23".
func (s *sentence) otherEnd(a term, i int) term {
	b := s.single(i)
	if s.is(i, "date", "present", "now") {
		return term{period: calendar(0, 0, day, "today"), end: i + 1}
	}
	if c, end := s.clock(i); b.end == 0 && end > 0 && a.period.instant && a.period.from.fixed {
		at := literal(midnight(a.period.from.at(time.Time{}).Date())).add(c.seconds, second)
		if at.at(time.Time{}).Before(a.period.from.at(time.Time{})) {
			at = at.add(1, day)
		}
		return term{period: Period{from: at, to: at.add(1, c.precision)}, end: end}
	}
	if b.end > 0 || a.date == nil {
		return b
	}
	if d, end := s.dayAt(i); d > 0 && a.date.day > 0 {
		return s.withYear(date{month: a.date.month, day: d}, end)
	}
	if y := s.digits(i, 2, 2); y >= 0 && a.date.months == 12 && a.date.year.of.fixed && s.joins(i-1, "-") {
		first := a.date.year.number(time.Time{})
		return term{date: &date{year: yearNumber(first - first%100 + y), month: 1, months: 12}, end: i + 1}
	}
	return term{}
}

func (s *sentence) compares(before int) bool {
	for i := max(0, before-12); i < before; i++ {
		if s.is(i, "compare", "comparing", "comparison", "ratio") {
			return true
		}
	}
	return false
}

// lend completes each end of a range from the other. "November to February 2024" starts in 2023.
func lend(a, b *date) {
	if a.month == 0 && b.day > 0 {
		a.month = b.month
	}
	if a.month == 0 {
		return
	}
	wraps := 0
	if b.before(*a) && (a.month != b.month || a.day == 0) {
		wraps = 1
	}
	switch {
	case a.year.known() && b.year.known():
	case b.year.known():
		a.year, a.label = b.year.plus(-wraps), b.label
		if wraps > 0 {
			a.label = "of the year before"
		}
	case a.year.known():
		b.year, b.label = a.year.plus(wraps), "after it"
	default:
		b.year, b.label = a.latest().plus(wraps), "after it"
	}
}

// shareYears gives the dates of a list the year that one of them has: "July and August 2005", "Q1 2023 vs Q2".
func (s *sentence) shareYears(terms []term) {
	listed := func(a, b term) bool {
		i := s.skip(s.skip(a.end, ","), "and", "or", "vs", "versus", "to", "with", "&", "/", "than")
		return a.date != nil && b.date != nil && i > a.end && s.skip(i, ".", "in") == b.start &&
			a.date.months == b.date.months && a.date.name() != b.date.name() // not "March vs March last year"
	}
	for i := len(terms) - 2; i >= 0; i-- {
		if a, b := terms[i], terms[i+1]; listed(a, b) && !a.date.year.known() && b.date.year.known() {
			a.date.year, a.date.label = b.date.year, b.date.label
			// "December and January 2024" are neighbours; "May vs March 2024" are in one year.
			if a.date.month-b.date.month > 6 {
				a.date.year, a.date.label = b.date.year.plus(-1), "of the year before"
			}
		}
	}
	for i := 1; i < len(terms); i++ {
		if a, b := terms[i-1], terms[i]; listed(a, b) && a.date.year.known() && !b.date.year.known() {
			b.date.year, b.date.label = a.date.year, a.date.label
			if a.date.month-b.date.month > 6 {
				b.date.year, b.date.label = a.date.year.plus(1), "of the year after"
			}
		}
	}
}

// join makes one period of two. A range that runs backwards is turned round, unless it is bare: "2024-2020" is none.
func join(a, b term, bare bool) term {
	p, doubtA := a.resolve()
	q, doubtB := b.resolve()
	if p.exact == nil {
		q = q.Cutoff()
	}
	if backwards(p, q) {
		if bare && p.from.fixed {
			return term{}
		}
		p, q = q, p
	}
	t := term{period: p.through(q), end: b.end, doubt: doubtA}
	if doubtA == "" {
		t.doubt = doubtB
	}
	return t
}

// backwards reports that q ends before p starts. Where the order depends on the day, it is taken to be as typed.
func backwards(p, q Period) bool {
	if p.from.fixed != q.from.fixed {
		return false
	}
	for _, now := range []time.Time{midnight(2023, time.January, 1), midnight(2024, time.December, 31)} {
		if q.to.at(now).After(p.from.at(now)) {
			return false
		}
	}
	return true
}
