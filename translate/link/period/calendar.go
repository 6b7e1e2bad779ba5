package period

// yearAt reads a year from 1900 to 2100, or "'24".
func (s *sentence) yearAt(i int) (y, end int) {
	if y = s.digits(i, 4, 4); y >= 1900 && y <= 2100 && !s.goesOn(i+1) {
		return y, i + 1
	}
	if y = s.digits(i+1, 2, 2); y >= 0 && s.is(i, "'") && s.glued(i+1) && !s.goesOn(i+2) && !s.is(i+2, "'") {
		return fullYear(y), i + 2
	}
	return 0, 0
}

// fullYear reads two digits as MySQL does.
func fullYear(y int) int {
	if y < 70 {
		return 2000 + y
	}
	return 1900 + y
}

// oneYear reads "2024", "the year 2024" or "last year".
func (s *sentence) oneYear(i int) term {
	if y, end := s.yearAt(s.skip(s.skip(i, "calendar"), "year")); end > 0 {
		return term{date: &date{year: yearNumber(y), month: 1, months: 12}, end: end}
	}
	if n, u, end := s.step(i); u == year {
		return term{date: &date{year: yearOf(today, n), month: 1, months: 12, label: stepName(n, year)}, end: end}
	}
	return term{}
}

// withYear gives a date the year that follows it, if one does.
func (s *sentence) withYear(d date, end int) term {
	i := s.skip(s.skip(end, ",", "of", "in", "-", "/"), "the")
	if y := s.oneYear(i); y.end > 0 && s.duration(i).end <= y.end {
		d.year, d.label, end = y.date.year, y.date.label, y.end
	}
	return term{date: &d, end: end}
}

// wholeYears reads a year or a decade: "the 1990s", "the 90's".
func (s *sentence) wholeYears(i int) term {
	y := s.digits(i, 4, 4)
	if short := s.digits(i, 2, 2); short >= 0 && (s.is(i-1, "the", "'") || i == 0) {
		y = 1900 + short
		if short < 30 {
			y += 100
		}
	}
	if end := s.skip(i+1, "'"); y >= 1900 && y <= 2100 && y%10 == 0 && s.is(end, "s") && s.glued(end) {
		return term{date: &date{year: yearNumber(y), month: 1, months: 120}, end: end + 1}
	}
	if s.is(i, "year", "calendar") {
		return term{} // "year" names a column as often as not, so the mention starts at the digits
	}
	return s.oneYear(i)
}

// dayAt reads a day of the month: "5", "5th" or "fifth".
func (s *sentence) dayAt(i int) (d, end int) {
	if d = s.digits(i, 1, 2); d > 0 && s.is(i+1, "st", "nd", "rd", "th") {
		return d, i + 2
	}
	if d > 0 && d <= 31 && !s.goesOn(i+1) && s.duration(i).end == 0 && !s.is(i+1, "am", "pm") {
		return d, i + 1
	}
	if d, end = s.ordinal(i); d >= 1 && d <= 31 {
		return d, end
	}
	return 0, 0
}

// monthAt reads a month's name, and the full stop of "Jan. 5".
func (s *sentence) monthAt(i int) (m, end int) {
	if m = months[s.word(i)]; m == 0 {
		return 0, 0
	}
	if s.is(i+1, ".") && len(s.word(i)) <= 4 && isDigit(s.first(i+2)) {
		return m, i + 2
	}
	return m, i + 1
}

// named reads a date that has the name of a month, with its day and year in any usual order.
func (s *sentence) named(i int) term {
	if _, ok := weekdays[s.word(i)]; ok { // "Monday, May 6"
		j := s.skip(s.skip(i+1, ","), "the")
		if _, again := weekdays[s.word(j)]; !again {
			if t := s.named(j); t.date != nil && t.date.day > 0 {
				return t
			}
		}
		return term{}
	}
	if y := s.wholeYears(i); y.end > 0 && y.date.months == 12 { // "2024 May 6", "last year in May"
		t := s.monthFirst(s.skip(y.end, "-", "/", "in"))
		if t.end == 0 || t.date.year.known() || t.weak && !s.datedBy(t.end-1, t.end) && t.end < len(s.tokens) {
			return term{}
		}
		t.date.year, t.date.label, t.weak = y.date.year, y.date.label, false
		return t
	}
	return longest(s.dayFirst(i), s.monthFirst(i), s.nearMonth(i))
}

func (s *sentence) dayFirst(i int) term {
	d, end := s.dayAt(i)
	if n := s.digits(i, 1, 2); end == 0 && n > 0 && s.glued(i+1) { // "05MAR2024"
		d, end = n, i+1
	}
	if end == 0 || s.is(i-1, "top", "bottom", "best", "worst") {
		return term{}
	}
	m, after := s.monthAt(s.skip(end, "of", "-", "/", "."))
	if m == 0 || s.is(after, "be", "have", "not") {
		return term{}
	}
	if y := s.digits(after+1, 2, 2); y >= 0 && s.joins(end, "-", "/") && s.joins(after, s.word(end)) { // "05-Mar-24"
		return term{date: &date{year: yearNumber(fullYear(y)), month: m, day: d}, end: after + 2}
	}
	return s.withYear(date{month: m, day: d}, after)
}

func (s *sentence) monthFirst(i int) term {
	m, end := s.monthAt(i)
	if m == 0 {
		return term{}
	}
	t := s.withYear(date{month: m, months: 1}, end)
	t.weak = t.end == end && s.is(i, "may", "march", "mar", "jan", "sep", "dec")
	j := s.skip(end, "the", "-", "/")
	if d, after := s.dayAt(j); d > 0 {
		withDay := s.withYear(date{month: m, day: d}, after)
		// In "March first orders" and "may first appear" the ordinal is not a day.
		withDay.weak = !isDigit(s.first(j)) && withDay.end == after && t.weak
		return longest(t, withDay)
	}
	return t
}

// nearMonth reads "last March", "this March" or "next March 5".
func (s *sentence) nearMonth(i int) term {
	n, end := s.direction(i)
	if end == 0 {
		return term{}
	}
	t := s.monthFirst(end)
	if t.end == 0 || t.date.year.known() || s.is(t.end, "be", "have", "not") {
		return term{}
	}
	d := t.date
	switch {
	case n == 0:
		d.year, d.label = yearOf(today, 0), "this year"
	case n > 0:
		d.year = d.latest().plus(1)
	case d.day > 0:
		d.year = yearOf(today.add(-d.day, day).add(1-d.month, month), 0)
	default:
		d.year = yearOf(today.add(-d.month, month), 0)
	}
	if n == 0 {
		return term{date: d, end: t.end}
	}
	p := d.period()
	p.reading = stepName(n, unit(d.name()))
	return term{period: p, end: t.end, doubt: d.fault()}
}

// division reads a quarter or a half of a year: "Q1 2024", "2024-Q1", "H2", "the first quarter of last year".
func (s *sentence) division(i int) term {
	if y := s.digits(i, 4, 4); y >= 1900 && y <= 2100 {
		d, end := s.share(s.skip(i+1, "-", "/"))
		if end == 0 || s.withYear(d, end).end > end {
			return term{}
		}
		d.year = yearNumber(y)
		return term{date: &d, end: end}
	}
	d, end := s.share(i)
	if end == 0 {
		return term{}
	}
	if y := s.digits(end, 2, 2); y >= 0 && s.is(i+1, "q", "h") && s.glued(end) { // "1Q24"
		d.year = yearNumber(fullYear(y))
		return term{date: &d, end: end + 1}
	}
	if y := s.digits(end+1, 2, 2); y > 12 && s.joins(end, "-", "/") && !s.goesOn(end+2) { // "Q1-24"
		d.year = yearNumber(fullYear(y))
		return term{date: &d, end: end + 2}
	}
	t := s.withYear(d, end)
	if t.end == end && s.is(end, "of") && s.is(end+1, "the") && s.is(end+2, "year") {
		t.date.year, t.date.label, t.end = yearOf(today, 0), "this year", end+3
	}
	if t.end == end && (s.is(i, "last", "final") || s.is(end-1, "half") && s.is(end, "of")) {
		return term{}
	}
	return t
}

// share reads which quarter or half, with no year.
func (s *sentence) share(i int) (date, int) {
	lengths := func(word string) int {
		switch word {
		case "q", "qtr", "quarter":
			return 3
		case "h", "half":
			return 6
		}
		return 0
	}
	n, length, end := s.digits(i+1, 1, 1), lengths(s.word(i)), i+2
	if k, after := s.ordinal(i); after > 0 {
		n, length, end = k, lengths(s.word(s.skip(after, "-"))), s.skip(after, "-")+1
	} else if s.is(i+1, "q") && s.glued(i+1) {
		n, length = s.digits(i, 1, 1), 3
	} else if s.is(i, "last", "final") && lengths(s.word(i+1)) > 0 {
		length = lengths(s.word(i + 1))
		n = 12 / length
	} else if s.goesOn(end) {
		return date{}, 0
	}
	if length == 0 || n < 1 || n*length > 12 {
		return date{}, 0
	}
	return date{month: (n-1)*length + 1, months: length}, end
}
