package period

import (
	"fmt"
	"time"
)

// date is a place in the calendar as it was typed: a day, or some whole months.
type date struct {
	year   yearRef // may be unknown
	month  int     // the first, from 1; 0 for the bare day of "24 to 31 May"
	day    int     // 0 for whole months
	months int     // how many, where day is 0: 1, a quarter, a half, a year or a decade
	label  string  // the year in English where it is relative: "last year"
}

// latest is the year of the date's latest occurrence that has begun.
func (d date) latest() yearRef {
	return yearOf(today.add(-max(d.day-1, 0), day).add(1-d.month, month), 0)
}

func (d date) period() Period {
	p := Period{reading: d.String()}
	if !d.year.known() {
		d.year = d.latest()
	}
	start := d.year.start()
	if d.day > 0 {
		first := start.add(d.month-1, month)
		p.from, p.to = first.add(d.day-1, day), first.add(d.day, day)
		return p
	}
	p.from, p.to = start.add(d.month-1, month), start.add(d.month-1+d.months, month)
	if d.months%12 == 0 {
		p.first, p.last = d.year, d.year.plus(d.months/12-1)
		p.to = p.last.plus(1).start()
	}
	return p
}

// name is the date without its year.
func (d date) name() string {
	switch d.months {
	case 0:
		return fmt.Sprintf("%s %d", time.Month(d.month), d.day)
	case 3:
		return fmt.Sprintf("Q%d", d.month/3+1)
	case 6:
		return fmt.Sprintf("H%d", d.month/6+1)
	}
	return time.Month(d.month).String()
}

func (d date) String() string {
	switch {
	case d.months >= 12:
		return d.label
	case d.label != "":
		return d.name() + " " + d.label
	}
	return "the latest " + d.name()
}

// fault says why the date is not in the calendar, if it is not.
func (d date) fault() string {
	y := 2023
	if d.year.of.fixed {
		y = d.year.number(time.Time{})
	} else if d.month == 2 && d.day == 29 {
		return "is not in every year. Add the year."
	}
	if d.month < 1 || d.month > 12 || d.months == 0 && midnight(y, time.Month(d.month), d.day).Day() != d.day {
		return "is not in the calendar. Check the day and the month."
	}
	return ""
}

func (d date) before(e date) bool {
	lastMonth := d.month + max(d.months-1, 0)
	return lastMonth < e.month || lastMonth == e.month && d.day > 0 && d.day < e.day
}
