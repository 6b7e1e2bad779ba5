package period

import "fmt"

// numeric reads "2024-05-06", "2005/8/23", "6.5.2024", "5/6/24", "2024-05" or "05/2024".
func (s *sentence) numeric(i int) term {
	mark := s.word(i + 1)
	if !s.joins(i+1, "-", "/", ".") {
		return term{}
	}
	y, a, b := s.digits(i, 4, 4), s.digits(i, 1, 2), s.digits(i+2, 1, 2)
	if b >= 0 && s.joins(i+3, mark) && !s.joins(i+5, ".") {
		last := s.digits(i+4, 4, 4)
		if short := s.digits(i+4, 2, 2); short >= 0 && mark != "." {
			last = fullYear(short)
		}
		if d := s.digits(i+4, 1, 2); y >= 1000 && y < 9999 && d >= 0 {
			return term{date: &date{year: yearNumber(y), month: b, day: d}, end: i + 5}
		}
		if a >= 0 && last >= 1900 && last <= 2100 {
			return yearLast(a, b, last, mark, i+5)
		}
	}
	if mark == "." {
		return term{}
	}
	if a >= 0 {
		y, b = s.digits(i+2, 4, 4), a
	}
	if y < 1900 || y > 2100 || b < 1 || b > 12 || s.goesOn(i+3) {
		return term{}
	}
	return term{date: &date{year: yearNumber(y), month: b, months: 1}, end: i + 3}
}

func yearLast(a, b, y int, mark string, end int) term {
	t := term{date: &date{year: yearNumber(y), month: a, day: b}, end: end}
	switch {
	case a > 12 || mark == "." && b <= 12:
		t.date.month, t.date.day = b, a
	case b <= 12 && a != b:
		other := date{month: b, day: a}
		t.doubt = fmt.Sprintf("could be %s or %s. Write %d-%02d-%02d or %d-%02d-%02d.",
			t.date.name(), other.name(), y, a, b, y, b, a)
	}
	return t
}

// slashedDay reads the "3/15" of "since 3/15". Anywhere else it is more likely a fraction.
func (s *sentence) slashedDay(i int) term {
	a, b := s.digits(i, 1, 2), s.digits(i+2, 1, 2)
	if a < 1 || b < 1 || min(a, b) > 12 || !s.joins(i+1, "/") || s.joins(i+3, "/") || s.goesOn(i+3) ||
		!s.is(i-1, "on", "since", "before", "after", "until") {
		return term{}
	}
	t := term{date: &date{month: min(a, b), day: max(a, b)}, end: i + 3}
	if a != b && max(a, b) <= 12 {
		t.doubt = fmt.Sprintf("could be %s or %s. Name the month.", date{month: a, day: b}.name(), date{month: b, day: a}.name())
	}
	return t
}
