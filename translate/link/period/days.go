package period

import (
	"fmt"
	"time"
)

// nearDay reads "today", "yesterday", "the day after tomorrow" and their like.
func (s *sentence) nearDay(i int) term {
	days := func(n int, reading string, end int) term {
		return term{period: calendar(n, n, day, reading), end: end}
	}
	switch {
	case s.is(i, "today", "todays", "tonight"):
		return days(0, "today", i+1)
	case s.is(i, "yesterday", "yesterdays"):
		return days(-1, "yesterday", i+1)
	case s.is(i, "tomorrow", "tomorrows"):
		return days(1, "tomorrow", i+1)
	case s.is(i, "day") && s.is(i+1, "before") && s.is(i+2, "yesterday"):
		return days(-2, "the day before yesterday", i+3)
	case s.is(i, "day") && s.is(i+1, "after") && s.is(i+2, "tomorrow"):
		return days(2, "the day after tomorrow", i+3)
	case s.is(i, "this") && s.is(i+1, "morning", "afternoon", "evening"):
		hours := map[string][2]int{"morning": {0, 12}, "afternoon": {12, 18}, "evening": {18, 24}}[s.word(i+1)]
		p := Period{from: today.add(hours[0], hour), to: today.add(hours[1], hour)}
		p.reading = fmt.Sprintf("today %02d:00 to %02d:59", hours[0], hours[1]-1)
		return term{period: p, end: i + 2}
	case s.is(i, "now"):
		return term{period: moment(0, second, "now"), end: i + 1, weak: true}
	}
	return term{}
}

// weekday reads "last Monday", "this weekend", "Monday last week" or the Monday of "since Monday".
// A weekday alone is otherwise no period: "sales on Monday" may mean every Monday.
func (s *sentence) weekday(i int) term {
	way, j := s.direction(i)
	j = max(i, j)
	first, ok := weekdays[s.word(j)]
	name, days := time.Weekday((first+1)%7).String(), 1
	if s.is(j, "weekend") {
		first, name, days = 5, "weekend", 2
	} else if !ok {
		return term{}
	}
	t := term{end: j + 1}
	p := &t.period
	p.reading = stepName(way, unit(name))
	n, u, end := s.step(s.skip(j+1, "of"))
	switch {
	case i == j && u == week:
		p.from, p.reading, t.end = current[week].add(7*n+first, day), name+" of "+stepName(n, week), end
	case i == j && s.is(i-1, "since"):
		p.from, p.reading = today.backTo(first), "the latest "+name
	case i == j:
		return term{}
	case way < 0:
		p.from = today.add(-days, day).backTo(first)
	case way > 0:
		p.from = today.add(7, day).backTo(first)
	default:
		p.from = current[week].add(first, day)
	}
	p.to = p.from.add(days, day)
	return t
}

// timed reads a period, and its time of day if it is a single day: "2024-05-06 18:30", "6pm yesterday".
func (s *sentence) timed(i int) term {
	c, end := s.clock(i)
	var t term
	if end > 0 {
		t = s.plain(s.skip(end, "on"))
		end = t.end
	} else {
		if t = s.plain(i); t.end == 0 {
			return t
		}
		if c, end = s.clock(s.skip(s.skip(t.end, ","), "at", "t", "@")); end == 0 {
			return t
		}
	}
	if t.end == 0 {
		return t
	}
	p, doubt := t.resolve()
	if from, to := p.Span(time.Time{}); to.Sub(from) != 24*time.Hour {
		if end == t.end {
			return term{}
		}
		return t
	}
	at := p.from.add(c.seconds/60, minute).add(c.seconds%60, second)
	p = Period{from: at, to: at.add(1, c.precision), instant: true, reading: p.String() + " at " + c.String()}
	return term{period: p, end: end, doubt: doubt}
}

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
	if p.from.fixed {
		monday = literal(monday.at(time.Time{}))
	}
	p = Period{from: monday, to: monday.add(1, week), reading: "the week of " + p.String()}
	return term{period: p, end: t.end, doubt: doubt}
}
