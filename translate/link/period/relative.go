package period

import (
	"fmt"
	"math/big"
	"strings"
)

// direction reads "last", "this" or "next", or a word that means the same, as -1, 0 or 1.
func (s *sentence) direction(i int) (n, end int) {
	switch s.word(i) {
	case "last", "previous", "prior", "past", "preceding", "prev":
		return -1, i + 1
	case "next", "coming", "upcoming":
		return 1, i + 1
	case "this", "current":
		if s.is(i+1, "past", "last", "coming") {
			return s.direction(i + 1)
		}
		return 0, i + 1
	}
	return 0, 0
}

// step reads "last month" or "the year before last" as a count of calendar units from the current one.
func (s *sentence) step(i int) (n int, u unit, end int) {
	if u = units[s.word(i)]; u != "" && s.is(i+1, "before") && s.is(i+2, "last") && units[s.word(i+3)] == "" {
		return -2, u, i + 3
	}
	if n, end = s.direction(i); end == 0 {
		return 0, "", 0
	}
	end = s.skip(end, "calendar", "full", "complete", "whole", "-")
	if u = units[s.word(end)]; u == "" || len(s.word(end)) == 1 || strings.HasSuffix(s.word(end), "s") {
		return 0, "", 0
	}
	return n, u, end + 1
}

func stepName(n int, u unit) string {
	switch n {
	case -1:
		return "last " + string(u)
	case 0:
		return "this " + string(u)
	case 1:
		return "next " + string(u)
	}
	return plural(-n, u) + " ago"
}

func plural(n int, u unit) string {
	if n == 1 {
		return "1 " + string(u)
	}
	return fmt.Sprintf("%d %ss", n, u)
}

// stretch is "the last 3 days", or "the last day".
func stretch(which string, n int, u unit) string {
	return "the " + which + " " + strings.TrimPrefix(plural(n, u), "1 ")
}

// calendar is the whole units from first to last, counted from the current one.
func calendar(first, last int, u unit, reading string) Period {
	if u == year {
		p := Period{first: yearOf(today, first), last: yearOf(today, last), reading: reading}
		p.from, p.to = p.first.start(), p.last.plus(1).start()
		return p
	}
	return Period{from: current[u].add(first, u), to: current[u].add(last+1, u), reading: reading}
}

// resolution is the present and its length, to the day for a unit of the calendar and to the second for the clock's.
func resolution(u unit) (point, unit) {
	if u.onClock() {
		return present, second
	}
	return today, day
}

func trailing(n int, u unit) Period {
	now, tick := resolution(u)
	return Period{from: now.add(-n, u), to: now.add(1, tick), rolling: true, reading: stretch("past", n, u)}
}

func leading(n int, u unit) Period {
	now, tick := resolution(u)
	return Period{from: now, to: now.add(n, u).add(1, tick), reading: stretch("coming", n, u)}
}

// moment is the day, or the second, that is exactly n units from now.
func moment(n int, u unit, reading string) Period {
	now, tick := resolution(u)
	return Period{from: now.add(n, u), to: now.add(n, u).add(1, tick), instant: u.onClock(), reading: reading}
}

// adjacent reads "last month" and its like.
func (s *sentence) adjacent(i int) term {
	n, u, end := s.step(i)
	switch {
	case end == 0:
		return term{}
	case n == -1 && u == day && s.is(end, "of"):
		return term{}
	case n == -1 && u == day && !s.is(i, "last", "past"):
		return term{period: moment(-1, day, "yesterday"), end: end}
	case n == -1 && (u.onClock() || u == day):
		return term{period: trailing(1, u), end: end}
	case n == 1 && u.onClock():
		return term{period: leading(1, u), end: end}
	}
	return term{period: calendar(n, n, u, stepName(n, u)), end: end}
}

// maxYears keeps every range within the years that the server's date arithmetic covers.
const maxYears = 1000

type measure struct {
	n int64
	u unit
}

var (
	multiples = map[string]measure{"fortnight": {2, week}, "decade": {10, year}}
	// parts turns "1.5 years" into a whole number of a smaller unit.
	parts = map[unit]measure{
		year: {12, month}, quarter: {3, month}, week: {7, day}, day: {24, hour}, hour: {60, minute}, minute: {60, second},
	}
)

// length reads "30 days", "a week", "30d" or "3 full months"; whole reports the last kind.
func (s *sentence) length(i int) (n int, u unit, whole bool, end int) {
	value, end := s.numeral(i)
	if _, ordinal := s.ordinal(i); ordinal > 0 {
		return 0, "", false, 0
	}
	if end == 0 && s.is(i, "a", "an") && !s.is(i+1, "second", "min") && !s.is(i+2, "of") {
		value, end = "1", i+1
	} else if s.is(end-1, "half", "couple") {
		end = s.skip(end, "a", "an", "of")
	} else if s.is(i, "couple") {
		value, end = "2", s.skip(i+1, "of")
	}
	if end == 0 {
		return 0, "", false, 0
	}
	whole = s.is(end, "full", "complete", "completed", "whole", "calendar")
	end = s.skip(s.skip(end, "full", "complete", "completed", "whole"), "calendar", "-")
	count, _ := new(big.Rat).SetString(value)
	u = units[s.word(end)]
	if m, ok := multiples[strings.TrimSuffix(s.word(end), "s")]; ok {
		count, u = count.Mul(count, big.NewRat(m.n, 1)), m.u
	}
	if u == "" || len(s.word(end)) == 1 && !s.glued(end) {
		return 0, "", false, 0
	}
	if smaller, ok := parts[u]; ok && !count.IsInt() {
		count, u = count.Mul(count, big.NewRat(smaller.n, 1)), smaller.u
	}
	size := sizes[u]
	years, _ := count.Float64()
	years *= float64(size.seconds)/31e6 + float64(size.days)/365 + float64(size.months)/12
	if !count.IsInt() || years < 0 || years > maxYears || count.Num().BitLen() > 31 {
		return 0, "", false, 0
	}
	return int(count.Num().Int64()), u, whole, end + 1
}

// window reads "last 30 days", "next two weeks" or "past year".
func (s *sentence) window(i int) term {
	way, j := s.direction(i)
	if s.is(i, "trailing", "rolling", "recent", "latest") {
		way, j = -1, i+1
	}
	if way == 0 {
		return term{}
	}
	n, u, whole, end := s.length(j)
	switch {
	case multiples[s.word(j)].n > 0:
		n, u, end = int(multiples[s.word(j)].n), multiples[s.word(j)].u, j+1
	case s.is(j, "week", "month", "year") && (s.is(j-1, "past", "trailing", "rolling") || s.withinTheLast(i)):
		n, u, end = 1, units[s.word(j)], j+1
	}
	switch {
	case end == 0:
		return term{}
	case whole && way < 0:
		return term{period: calendar(-n, -1, u, stretch("last", n, "full "+u)), end: end}
	case whole:
		return term{period: calendar(1, n, u, stretch("next", n, "full "+u)), end: end}
	case way < 0:
		return term{period: trailing(n, u), end: end}
	}
	return term{period: leading(n, u), end: end}
}

// withinTheLast tells "in the last month", which ends today, from "last month" and "in the last month of 2024".
func (s *sentence) withinTheLast(i int) bool {
	return s.is(i, "last") && s.is(i-1, "the") && s.is(i-2, "in", "over", "within", "during") && !s.is(i+2, "of", "in")
}

// duration reads "30 days", "30 days ago" or "30 days from now".
func (s *sentence) duration(i int) term {
	n, u, _, end := s.length(i)
	var reading string
	switch {
	case end == 0 || s.is(i-1, "first") || s.digits(i, 4, 4) >= 1900 && s.is(end-1, "year", "quarter", "month", "week", "day"):
		return term{}
	case s.is(end, "ago", "back"):
		reading, n, end = plural(n, u)+" ago", -n, end+1
	case s.is(end, "from") && s.is(end+1, "now", "today"):
		reading, end = plural(n, u)+" from now", end+2
	default:
		return term{period: trailing(n, u), end: end}
	}
	exact := moment(n, u, reading)
	if u.onClock() || u == day {
		return term{period: exact, end: end}
	}
	p := calendar(n, n, u, "the calendar "+string(u)+" "+reading)
	p.exact = &exact
	return term{period: p, end: end}
}

// toDate reads "YTD", "month to date", "so far this year" or "this week so far".
func (s *sentence) toDate(i int) term {
	if s.is(i, "ytd", "qtd", "mtd", "wtd") {
		t := sinceStart(map[byte]unit{'y': year, 'q': quarter, 'm': month, 'w': week}[s.word(i)[0]], i+1)
		if n, u, end := s.step(i + 1); end > 0 && n == 0 && u == year {
			t.end = end
		}
		return t
	}
	if s.is(i, "so") && s.is(i+1, "far") {
		if n, u, end := s.step(i + 2); end > 0 && n == 0 {
			return sinceStart(u, end)
		}
	}
	n, u, end := s.step(i)
	if end == 0 {
		u, end = units[s.word(i)], i+1
	}
	to := s.skip(end, "-")
	switch {
	case u == "" || n != 0:
	case s.is(to, "to") && s.is(s.skip(to+1, "-"), "date"):
		return sinceStart(u, s.skip(to+1, "-")+1)
	case end > i+1 && s.is(end, "so") && s.is(end+1, "far"):
		return sinceStart(u, end+2)
	}
	return term{}
}

func sinceStart(u unit, end int) term {
	now, tick := resolution(u)
	return term{period: Period{from: current[u], to: now.add(1, tick), reading: "this " + string(u) + " so far"}, end: end}
}
