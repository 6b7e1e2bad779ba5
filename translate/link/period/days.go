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
	case s.is(i, "last") && s.is(i+1, "night"):
		p := Period{from: today.add(-6, hour), to: today.add(6, hour), reading: "yesterday 18:00 to today 05:59"}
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
