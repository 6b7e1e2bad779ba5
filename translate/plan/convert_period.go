package plan

import (
	"slices"
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/translate/link"
	"askproxy/translate/link/period"
)

// sharedPeriod converts the first condition together with a later one on the same date, where the question names the
// period that both leave. It returns nil otherwise, and the conditions that remain.
func (d *draft) sharedPeriod(tests []ast.ExprNode) (*Node, []ast.ExprNode) {
	for i := 1; i < len(tests); i++ {
		for _, pair := range [][2]ast.ExprNode{{tests[0], tests[i]}, {tests[i], tests[0]}} {
			if joint, ok := d.jointInterval(pair[0], pair[1]); ok && d.during(joint) != nil {
				return d.during(joint), slices.Concat(tests[1:i], tests[i+1:])
			}
		}
	}
	return nil, tests
}

// period converts a condition on a date to a comparison with a period of the question, or returns nil.
func (d *draft) period(e ast.ExprNode, negated bool) *Node {
	v, ok := d.interval(e)
	if !ok {
		return d.namedMonth(e, negated)
	}
	n := d.during(v)
	switch {
	case n != nil && negated != v.outside && opposites[n.Word.Name] != "":
		return node(opposites[n.Word.Name], n.Args...)
	case negated != v.outside:
		return nil
	}
	return n
}

// namedMonth converts MONTH(d) = 5 for "in May".
func (d *draft) namedMonth(e ast.ExprNode, negated bool) *Node {
	date, first, last, ok := d.monthsOf(e)
	if !ok || first != last {
		return nil
	}
	for i, w := range d.q.Words {
		if month, ok := period.Month(w.Text); ok && month == first && w.Period {
			return node(choose(negated, "<>", "="), node("MONTH_NAME", date), d.placeholder(literal{span: link.Span{First: i, Last: i}, bound: true}))
		}
	}
	return nil
}

// mention is a period of the question, as it falls on the day that relative dates are compared on.
type mention struct {
	operand           *Node
	from, to          time.Time
	relative, rolling bool
}

// periods returns the question's periods, the latest turn's first.
func (c *converter) periods() []mention {
	var latest, earlier []mention
	for _, m := range c.q.Periods {
		span := c.q.Cover(m.Start, m.End)
		from, to := m.Period.Span(someDay)
		later, _ := m.Period.Span(someDay.AddDate(2, 0, 0))
		found := mention{c.placeholder(literal{span: span, bound: true}), from, to, !later.Equal(from), m.Period.Rolling()}
		if c.q.Words[span.First].Earlier {
			earlier = append(earlier, found)
		} else {
			latest = append(latest, found)
		}
	}
	return append(latest, earlier...)
}

// slack is how much the lengths of two months or quarters may differ.
const slack = 3 * 24 * time.Hour

func (d *draft) during(v interval) *Node {
	periods := d.periods()
	find := func(test func(mention) bool) *Node {
		if i := slices.IndexFunc(periods, test); i >= 0 {
			return periods[i].operand
		}
		return nil
	}
	starts := func(t time.Time) *Node { return find(func(m mention) bool { return m.from.Equal(t) }) }
	ends := func(t time.Time) *Node { return find(func(m mention) bool { return m.to.Equal(t) && !m.rolling }) }
	// SQL says "last month" as often by a month back from today as by the calendar.
	back := func(t time.Time) *Node {
		return find(func(m mention) bool {
			return v.relative && m.relative && (m.to.Sub(m.from)-someDay.Sub(t)).Abs() <= min(slack, someDay.Sub(t)/7+24*time.Hour)
		})
	}
	type option struct {
		operator string
		operand  *Node
	}
	var options []option
	switch {
	case v.from.IsZero():
		options = []option{{"<", starts(v.to)}, {"<=", ends(v.to)}, {"<", back(v.to)}}
	case v.to.IsZero() || v.relative && v.to.Sub(someDay).Abs() <= 24*time.Hour && v.from.Before(someDay.AddDate(0, 0, -1)):
		options = []option{{"=", back(v.from)}, {">=", starts(v.from)}, {">", ends(v.from)}}
	default:
		options = []option{{"=", find(func(m mention) bool { return m.from.Equal(v.from) && m.to.Equal(v.to) })}}
		if options[0].operand == nil && starts(v.from) != nil && ends(v.to) != nil {
			return node("BETWEEN", v.date, starts(v.from), ends(v.to))
		}
	}
	if i := slices.IndexFunc(options, func(o option) bool { return o.operand != nil }); i >= 0 {
		return node(options[i].operator, v.date, options[i].operand)
	}
	return nil
}
