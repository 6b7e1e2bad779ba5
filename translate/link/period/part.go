package period

import "fmt"

// partOf reads "the first week of March", "the last 10 days of 2024", "the second half of May" or "the end of the year".
func (s *sentence) partOf(i int) term {
	if s.is(i, "week") && s.is(i+1, "of") {
		return s.weekOf(i + 2)
	}
	place, j := s.ordinal(i)
	n, u := 1, day
	edge := s.is(i, "start", "beginning", "end")
	switch {
	case s.is(i, "last", "final", "end"):
		place, j = -1, i+1
	case edge:
		place, j = 1, i+1
	case j == 0 || place < 1 || place > 53:
		return term{}
	}
	if !edge {
		if count, counted, _, end := s.length(j); end > 0 {
			n, u, j = count, counted, end
		} else if s.is(j, "half") {
			return s.halfOf(place, j+1)
		} else {
			u, j = units[s.word(j)], j+1
		}
	}
	if u == "" || u.onClock() || !s.is(j, "of", "in") {
		return term{}
	}
	t := s.container(j + 1)
	if t.end == 0 {
		return t
	}
	whole, doubt := t.resolve()
	p := Period{from: whole.from.add((place-1)*n, u), to: whole.from.add(place*n, u)}
	p.reading = fmt.Sprintf("%s %d of %s", u, place, whole)
	if place < 0 {
		p.from, p.to, p.reading = whole.to.add(-n, u), whole.to, stretch("last", n, u)+" of "+whole.String()
	} else if place == 1 {
		p.reading = stretch("first", n, u) + " of " + whole.String()
	} else if n > 1 {
		p.reading = fmt.Sprintf("%ss %d to %d of %s", u, (place-1)*n+1, place*n, whole)
	}
	if !whole.holds(p) {
		return term{} // "last year in March"
	}
	if y := s.division(i); y.end >= t.end {
		return y // as a date, "the first quarter of 2024" can lend its year
	}
	if s.is(i, "end") && (s.is(i-1, "before") || s.is(i-2, "before")) { // which takes in the last day
		p = Period{from: whole.to, to: whole.to.add(1, day), reading: "the end of " + whole.String()}
	}
	return term{period: p, end: t.end, doubt: doubt}
}

// container reads the period that a part is taken from, where "the month" is the current one.
func (s *sentence) container(i int) term {
	j := s.skip(i, "the")
	t := s.plain(j)
	if u := units[s.word(j)]; t.end == 0 && u != "" && len(s.word(j)) > 1 {
		return term{period: calendar(0, 0, u, stepName(0, u)), end: j + 1}
	}
	return t
}

// halfOf reads the rest of "the first half | of May", which ends on the 15th.
func (s *sentence) halfOf(place, i int) term {
	if !s.is(i, "of") || place > 2 {
		return term{}
	}
	t := s.container(i + 1)
	if t.end == 0 || !s.is(t.end-1, "month") && (t.date == nil || t.date.months != 1) {
		return term{}
	}
	whole, doubt := t.resolve()
	p := Period{from: whole.from, to: whole.from.add(15, day), reading: "the first half of " + whole.String()}
	if place != 1 {
		p = Period{from: p.to, to: whole.to, reading: "the second half of " + whole.String()}
	}
	return term{period: p, end: t.end, doubt: doubt}
}

// weekOf reads the rest of "the week of | May 6".
func (s *sentence) weekOf(i int) term {
	t := s.plain(s.skip(i, "the"))
	if t.date == nil || t.date.day == 0 {
		return term{}
	}
	p, doubt := t.resolve()
	monday := p.from.backTo(0)
	p = Period{from: monday, to: monday.add(1, week), reading: "the week of " + p.String()}
	return term{period: p, end: t.end, doubt: doubt}
}

// numberedWeek reads "week 12 of 2024". As in ISO 8601, week 1 holds 4 January.
func (s *sentence) numberedWeek(i int) term {
	n := s.digits(i+1, 1, 2)
	if !s.is(i, "week", "wk") || n < 1 || n > 53 {
		return term{}
	}
	t := s.withYear(date{}, i+2)
	if !t.date.year.known() {
		return term{}
	}
	monday := t.date.year.start().add(3, day).backTo(0).add(n-1, week)
	p := Period{from: monday, to: monday.add(1, week), reading: fmt.Sprintf("week %d of %s", n, t.date.label)}
	return term{period: p, end: t.end}
}
