package period

import (
	"fmt"
	"strings"
	"time"
)

// unit is a step of the clock or the calendar, named as in SQL's INTERVAL.
type unit string

const (
	second  unit = "second"
	minute  unit = "minute"
	hour    unit = "hour"
	day     unit = "day"
	week    unit = "week"
	month   unit = "month"
	quarter unit = "quarter"
	year    unit = "year"
)

// sizes gives each unit in exactly one of three measures, since months have no fixed length, nor days on a local clock.
var sizes = map[unit]struct{ seconds, days, months int }{
	second: {seconds: 1}, minute: {seconds: 60}, hour: {seconds: 3600},
	day: {days: 1}, week: {days: 7},
	month: {months: 1}, quarter: {months: 3}, year: {months: 12},
}

func (u unit) onClock() bool { return sizes[u].seconds > 0 }

// point is one end of a period, worked out twice side by side: as SQL for the server and as a function for Go.
// Times are wall-clock readings held in UTC, because that is how the server does its arithmetic.
type point struct {
	sql   string
	at    func(now time.Time) time.Time
	fixed bool
}

func literal(t time.Time) point {
	return point{sql: "'" + stamp(t) + "'", at: func(time.Time) time.Time { return t }, fixed: true}
}

func stamp(t time.Time) string { return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00") }

func midnight(y int, m time.Month, d int) time.Time { return time.Date(y, m, d, 0, 0, 0, 0, time.UTC) }

var (
	present = point{sql: "NOW()", at: func(now time.Time) time.Time { return now }}
	today   = point{sql: "CURDATE()", at: func(now time.Time) time.Time { return midnight(now.Date()) }}
)

// current is the start of the unit that holds the present.
var current = map[unit]point{
	second: present,
	minute: {
		sql: "CURDATE() + INTERVAL HOUR(NOW()) * 60 + MINUTE(NOW()) MINUTE",
		at:  func(now time.Time) time.Time { return now.Truncate(time.Minute) },
	},
	hour: {
		sql: "CURDATE() + INTERVAL HOUR(NOW()) HOUR",
		at:  func(now time.Time) time.Time { return now.Truncate(time.Hour) },
	},
	day:  today,
	week: today.backTo(0),
	month: {
		sql: "CURDATE() - INTERVAL DAYOFMONTH(CURDATE()) - 1 DAY",
		at:  func(now time.Time) time.Time { return midnight(now.Year(), now.Month(), 1) },
	},
	quarter: {
		sql: "MAKEDATE(YEAR(CURDATE()), 1) + INTERVAL QUARTER(CURDATE()) - 1 QUARTER",
		at:  func(now time.Time) time.Time { return midnight(now.Year(), now.Month()-(now.Month()-1)%3, 1) },
	},
	year: yearOf(today, 0).start(),
}

func (p point) add(n int, u unit) point {
	switch {
	case n == 0:
		return p
	case p.fixed:
		return literal(shift(p.at(time.Time{}), n, u))
	}
	return point{
		sql: fmt.Sprintf("%s %c INTERVAL %d %s", p.sql, sign(n), max(n, -n), strings.ToUpper(string(u))),
		at:  func(now time.Time) time.Time { return shift(p.at(now), n, u) },
	}
}

func sign(n int) rune {
	if n < 0 {
		return '-'
	}
	return '+'
}

// shift follows MySQL, where a month after 31 January is the last of February, and not time.AddDate.
func shift(t time.Time, n int, u unit) time.Time {
	size := sizes[u]
	first := midnight(t.Year(), t.Month()+time.Month(n*size.months), 1)
	d := min(t.Day(), first.AddDate(0, 1, -1).Day())
	return time.Date(first.Year(), first.Month(), d+n*size.days, t.Hour(), t.Minute(), t.Second()+n*size.seconds, 0, time.UTC)
}

// backTo is the latest day, p included, that is this weekday (0 is Monday).
func (p point) backTo(weekday int) point {
	at := func(now time.Time) time.Time {
		t := p.at(now)
		return t.AddDate(0, 0, -(int(t.Weekday())+13-weekday)%7)
	}
	if p.fixed {
		return literal(at(time.Time{}))
	}
	return point{sql: fmt.Sprintf("%s - INTERVAL WEEKDAY(%s) DAY", p.sql, p.add(-weekday, day).sql), at: at}
}

// yearRef is a calendar year: the year that holds a point, plus an offset. The zero value is no year.
type yearRef struct {
	of     point
	offset int
}

func yearOf(p point, offset int) yearRef { return yearRef{p, offset} }

func yearNumber(y int) yearRef { return yearRef{of: literal(midnight(y, time.January, 1))} }

func (y yearRef) known() bool { return y.of.at != nil }

func (y yearRef) plus(n int) yearRef { return yearRef{y.of, y.offset + n} }

func (y yearRef) number(now time.Time) int { return y.of.at(now).Year() + y.offset }

func (y yearRef) sql() string {
	switch {
	case y.of.fixed:
		return fmt.Sprint(y.number(time.Time{}))
	case y.offset == 0:
		return "YEAR(" + y.of.sql + ")"
	}
	return fmt.Sprintf("YEAR(%s) %c %d", y.of.sql, sign(y.offset), max(y.offset, -y.offset))
}

func (y yearRef) start() point {
	at := func(now time.Time) time.Time { return midnight(y.number(now), time.January, 1) }
	if y.of.fixed {
		return literal(at(time.Time{}))
	}
	return point{sql: "MAKEDATE(" + y.sql() + ", 1)", at: at}
}
