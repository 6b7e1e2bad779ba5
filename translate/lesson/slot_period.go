package lesson

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"askproxy/translate/link/period"
)

// What a piece of SQL tells of a period.
const (
	itsStart = 1 << iota
	itsEnd
	itsYear
	itsMonth
)

// spelling is a way in which SQL gives a period of whole days, or a part of one.
type spelling struct {
	tells  int
	before *regexp.Regexp // the tokens before it, each followed by a space
	// write returns nothing for a period that cannot be spelt so. A relative one stays relative.
	write func(days) string
}

// days is a period, with its ends on some day. Those are its true ends only if it is fixed.
type days struct {
	period.Period
	from, to time.Time
}

func daysOf(p period.Period) (d days, whole bool) {
	d.Period = p
	d.from, d.to = p.Span(time.Date(2024, time.May, 15, 12, 30, 0, 0, time.UTC))
	return d, d.from.Equal(d.from.Truncate(24*time.Hour)) && d.to.Equal(d.to.Truncate(24*time.Hour))
}

// sql spells a moment as a literal if the period is fixed, and otherwise as the given expression.
func (d days) sql(t time.Time, layout, relative string) string {
	if strings.HasPrefix(d.From(), "'") && strings.HasPrefix(d.To(), "'") {
		return t.Format(layout)
	}
	return relative
}

// month is sql for the start of a period that is one calendar month.
func (d days) month(layout, relative string) string {
	if d.from.Day() != 1 || !d.to.Equal(d.from.AddDate(0, 1, 0)) {
		return ""
	}
	return d.sql(d.from, layout, strings.Replace(relative, "?", d.From(), 1))
}

const date, dateTime = "'" + time.DateOnly + "'", "'" + time.DateTime + "'"

var (
	atStart = regexp.MustCompile(` (>=|<|BETWEEN) $`)
	pastEnd = regexp.MustCompile(` (<|>=) $`)
	atEnd   = regexp.MustCompile(` (<=|>|AND) $`)
	equalTo = regexp.MustCompile(` = $`)
)

var spellings = []spelling{
	{itsStart, atStart, days.From},
	{itsStart, atStart, func(d days) string { return d.sql(d.from, dateTime, d.From()) }},
	{itsEnd, pastEnd, days.To},
	{itsEnd, pastEnd, func(d days) string { return d.sql(d.to, dateTime, d.To()) }},
	{itsEnd, atEnd, func(d days) string { return d.sql(d.to.AddDate(0, 0, -1), date, d.To()+" - INTERVAL 1 DAY") }},
	{itsEnd, atEnd, func(d days) string { return d.sql(d.to.Add(-time.Second), dateTime, d.To()+" - INTERVAL 1 SECOND") }},
	{itsStart | itsEnd, equalTo, func(d days) string {
		if !d.to.Equal(d.from.AddDate(0, 0, 1)) {
			return ""
		}
		return d.From()
	}},
	{itsStart | itsEnd, regexp.MustCompile(` YEAR \( [^()]+ \) [<>=]+ $`), func(d days) string {
		if first, last, ok := d.Years(); ok && first == last {
			return first
		}
		return ""
	}},
	{itsStart | itsEnd, equalTo, func(d days) string { return d.month("'2006-01'", "DATE_FORMAT(?, '%Y-%m')") }},
	{itsYear, regexp.MustCompile(` YEAR \( [^()]+ \) = $`), func(d days) string { return d.month("2006", "YEAR(?)") }},
	{itsMonth, regexp.MustCompile(` MONTH \( [^()]+ \) = $`), func(d days) string { return d.month("1", "MONTH(?)") }},
}

var (
	// The first lead up to a period without bearing on it, and the second ask for one of its ends.
	leadWords, openWords = strings.Fields("in on during for over of the"), strings.Fields("since before after until till")
	datelike             = regexp.MustCompile(`(^|\D)(19|20)\d\d($|\D)|^(CURDATE|CURRENT_DATE|CURRENT_TIMESTAMP|NOW|UTC_DATE|UTC_TIMESTAMP)$`)
)

// findPeriods makes a slot of each period that the SQL spells in full, if those account for all its dates: the year
// before, in an example on growth, would not move along.
func (t *taught) findPeriods() {
	slots, taken := len(t.slots), len(t.taken)
	for _, m := range t.question.Periods {
		if d, whole := daysOf(m.Period); whole && m.Ambiguous == "" {
			t.addPeriod(d, cover(t.words, m.Start, m.End))
		}
	}
	for i, token := range t.statement.tokens {
		if datelike.MatchString(token.text) && !slices.ContainsFunc(t.taken, func(e extent) bool { return e.holds(extent{i, i}) }) {
			t.slots, t.taken = t.slots[:slots], t.taken[:taken]
			return
		}
	}
}

func (t *taught) addPeriod(was days, at extent) {
	var places []extent
	var spelt []spelling
	told := 0
	for _, s := range spellings {
		for _, place := range t.statement.find(tokensOf(s.write(was), ""), s.before) {
			if !slices.Contains(places, place) {
				places, spelt, told = append(places, place), append(spelt, s), told|s.tells
			}
		}
	}
	for at.first > 0 && slices.Contains(leadWords, t.words[at.first-1].text) {
		at.first--
	}
	open := at.first > 0 && slices.Contains(openWords, t.words[at.first-1].text)
	if told != itsStart|itsEnd && told != itsYear|itsMonth && (!open || told > itsEnd) {
		return
	}
	t.add(slot{extent: at, fill: func(a *asking, words []word) change {
		now, ok := a.period(words)
		c := change{was: was.String(), now: now.String()}
		for i, s := range spelt {
			if !ok || s.write(now) == "" {
				return change{}
			}
			c.edits = append(c.edits, edit{places[i], s.write(now)})
		}
		return c
	}}, places)
}

// period returns the whole days that some words of the question stand for.
func (a *asking) period(words []word) (days, bool) {
	for len(words) > 1 && slices.Contains(leadWords, words[0].text) {
		words = words[1:]
	}
	for _, m := range a.Periods {
		if a.fills(words, m.Start, m.End) && m.Ambiguous == "" {
			return daysOf(m.Period)
		}
	}
	return days{}, false
}

// find returns where some tokens are the whole of an operand.
func (s *statement) find(tokens []word, before *regexp.Regexp) (places []extent) {
	for i := 0; len(tokens) > 0 && i+len(tokens) <= len(s.tokens); i++ {
		end := i + len(tokens)
		if same(s.tokens[i:end], tokens) && !slices.Contains(arithmetic, s.text(end)) && before.MatchString(keyOf(s.tokens[max(0, i-12):i])+" ") {
			places = append(places, extent{i, end - 1})
		}
	}
	return places
}
