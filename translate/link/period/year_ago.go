package period

import "time"

// same reads the first part of "the same month last year" or "this time last year".
func (s *sentence) same(i int) term {
	if !s.is(i, "same", "this") || s.lastYear(i+2) == 0 {
		return term{}
	}
	if u := units[s.word(i+1)]; u != "" && !u.onClock() {
		return term{period: calendar(0, 0, u, stepName(0, u)), end: i + 2}
	}
	t := term{period: calendar(0, 0, day, "today"), end: i + 2}
	switch {
	case s.is(i, "this") && s.is(i+1, "time"):
	case s.is(i+1, "time", "period"):
		t.doubt = `does not say which part of the year. Name it, as in "March last year" or "YTD last year".`
	default:
		return term{}
	}
	return t
}

// lastYear reads "last year" or "of the previous year", and returns the token after it, or 0.
func (s *sentence) lastYear(i int) int {
	if n, u, end := s.step(s.skip(s.skip(i, "of"), "the")); n == -1 && u == year {
		return end
	}
	return 0
}

// yearEarlier moves a relative period back a year if "last year" follows it: "this month last year", "YTD last year".
func (s *sentence) yearEarlier(i int, t term) term {
	if end := s.lastYear(i); end > 0 { // "last year to date"
		if s.is(end, "ytd") && !s.is(i, "of", "the") {
			return lastYearOf(sinceStart(year, 0), end+1)
		}
		if s.is(end, "to") && s.is(end+1, "date") && !s.is(i-1, "from") && !s.is(i, "of", "the") {
			return lastYearOf(sinceStart(year, 0), end+2)
		}
	}
	if end := s.lastYear(t.end); t.end > 0 && end > 0 && t.date == nil && !t.period.from.fixed && !t.period.first.known() &&
		!t.period.rolling {
		return lastYearOf(t, end)
	}
	return t
}

func lastYearOf(t term, end int) term {
	p := t.period
	to := p.to.add(-1, year)
	// A single day stays one, although 28 and 29 February both move to the 28th.
	if from, until := p.Span(midnight(2024, time.January, 31)); until.Sub(from) == 24*time.Hour {
		to = p.from.add(-1, year).add(1, day)
	}
	return term{period: Period{from: p.from.add(-1, year), to: to, reading: p.String() + ", a year earlier"}, end: end, doubt: t.doubt}
}
