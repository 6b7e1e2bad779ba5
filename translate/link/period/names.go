package period

import (
	"slices"
	"strings"
)

var (
	months = numbered(1, "january jan", "february feb", "march mar", "april apr", "may", "june jun", "july jul",
		"august aug", "september sept sep", "october oct", "november nov", "december dec")
	weekdays = numbered(0, "monday mon", "tuesday tues tue", "wednesday weds wed", "thursday thurs thur thu",
		"friday fri", "saturday sat", "sunday sun")
	units = map[string]unit{
		"second": second, "seconds": second, "sec": second, "secs": second,
		"minute": minute, "minutes": minute, "min": minute, "mins": minute,
		"hour": hour, "hours": hour, "hr": hour, "hrs": hour, "h": hour,
		"day": day, "days": day, "d": day,
		"week": week, "weeks": week, "wk": week, "wks": week, "w": week,
		"month": month, "months": month, "mo": month, "mos": month, "mth": month, "mths": month,
		"quarter": quarter, "quarters": quarter, "qtr": quarter, "qtrs": quarter,
		"year": year, "years": year, "yr": year, "yrs": year, "y": year,
	}
)

func numbered(first int, spellings ...string) map[string]int {
	numbers := map[string]int{}
	for i, names := range spellings {
		for _, name := range strings.Fields(names) {
			numbers[name] = first + i
		}
	}
	return numbers
}

// Month gives the number, from 1, of the first month that text names.
func Month(text string) (int, bool) {
	for _, t := range scan(text).tokens {
		if m := months[t.word]; m > 0 {
			return m, true
		}
	}
	return 0, false
}

// Weekdays gives the days that text names, in order, with 0 for Monday as in SQL's WEEKDAY:
// "Mondays", "sat", "weekend", "weekdays", "Monday to Thursday".
func Weekdays(text string) []int {
	var days []int
	s := scan(text)
	for i := range s.tokens {
		switch d, ok := weekdayOf(s.word(i)); {
		case ok:
			last, ranged := weekdayOf(s.word(i + 2))
			ranged = ranged && (s.is(i+1, "to", "through", "thru", "until", "-") || s.is(i-1, "between"))
			for ; ranged && d != last; d = (d + 1) % 7 {
				days = append(days, d)
			}
			days = append(days, d)
		case s.is(i, "weekend", "weekends"):
			days = append(days, 5, 6)
		case s.is(i, "weekday", "weekdays", "workday", "workdays"),
			s.is(i, "week", "work", "working", "business") && s.is(i+1, "day", "days"):
			days = append(days, 0, 1, 2, 3, 4)
		}
	}
	slices.Sort(days)
	return slices.Compact(days)
}

func weekdayOf(word string) (int, bool) {
	if strings.HasSuffix(word, "days") {
		word = word[:len(word)-1]
	}
	d, ok := weekdays[word]
	return d, ok
}
