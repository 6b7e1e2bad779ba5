// Package period finds the periods of time in an English question and writes each as a range in SQL.
//
// Where English is loose, it reads as follows.
//
//   - Weeks start on Monday. Quarters and halves are those of the calendar year.
//   - "Last week", "last month", "last quarter" and "last year" are the previous calendar ones. So are "past month"
//     and "past quarter", which are periods that people report on. "Past week" and "past year" end today.
//   - "The last 30 days" starts at midnight 30 days ago and takes in today. "The last 3 full months" does not.
//   - A date with no year is its latest occurrence that has begun. "Last March" is the latest that has ended.
//   - A range takes in the whole of both its ends.
//   - 03/04/2024 is ambiguous. 03.04.2024 has the day first, as it does wherever dates are written with dots.
package period

import "time"

// Period is a half-open range of time. One that was given relative to the present stays relative.
type Period struct {
	from, to    point
	reading     string  // empty when both ends are fixed
	first, last yearRef // known when it is made of whole calendar years
	rolling     bool
	instant     bool
	exact       *Period
}

// From is a constant SQL expression for the first moment of the period.
func (p Period) From() string { return p.from.sql }

// To is a constant SQL expression for the first moment after the period.
func (p Period) To() string { return p.to.sql }

// String is the period in English, with both ends included: "2024-04-01 to 2024-06-30", or "last month".
func (p Period) String() string {
	if !p.from.fixed || !p.to.fixed {
		return p.reading
	}
	from, to := p.Span(time.Time{})
	switch {
	case p.instant:
		return from.Format(time.DateTime)
	case p.first.known() && p.first.sql() == p.last.sql():
		return p.first.sql()
	case to.Equal(from.AddDate(0, 0, 1)) && from.Equal(midnight(from.Date())):
		return stamp(from)
	case to.Equal(midnight(to.Date())):
		return stamp(from) + " to " + stamp(to.AddDate(0, 0, -1))
	}
	return stamp(from) + " to " + to.Add(-time.Second).Format(time.DateTime)
}

// Years gives SQL for the first and the last year of a period that is made of whole calendar years.
func (p Period) Years() (first, last string, ok bool) {
	if !p.first.known() || !p.last.known() {
		return "", "", false
	}
	return p.first.sql(), p.last.sql(), true
}

// Rolling reports a window that ends now: "the last 30 days", or the bare duration "30 days".
func (p Period) Rolling() bool { return p.rolling }

// Instant reports a point with a time of day. From is that point, and To is a second or a minute later, as typed.
func (p Period) Instant() bool { return p.instant }

// Cutoff is the period to use with < and >. It differs only for such as "two years ago", which is a calendar year
// in "sales two years ago" and a single day in "hired more than two years ago".
func (p Period) Cutoff() Period {
	if p.exact != nil {
		return *p.exact
	}
	return p
}

// Span is what From and To come to on a server whose clock reads now, in now's location.
func (p Period) Span(now time.Time) (from, to time.Time) {
	wall := rezone(now, time.UTC)
	return rezone(p.from.at(wall), now.Location()), rezone(p.to.at(wall), now.Location())
}

func rezone(t time.Time, zone *time.Location) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
}

// holds reports that q starts within p and is the shorter.
func (p Period) holds(q Period) bool {
	now := midnight(2024, time.January, 31)
	from, to := p.Span(now)
	start, end := q.Span(now)
	return !start.Before(from) && start.Before(to) && end.Sub(start) < to.Sub(from)
}

// through runs from the start of p to the end of q.
func (p Period) through(q Period) Period {
	return Period{from: p.from, to: q.to, first: p.first, last: q.last, reading: p.String() + " to " + q.String()}
}
