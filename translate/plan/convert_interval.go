package plan

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"askproxy/schema"
)

// someDay stands for today when relative dates are compared. It begins no week, month or year, and no question names it.
var someDay = time.Date(2087, time.August, 20, 0, 0, 0, 0, time.UTC)

// interval is the half-open range of time that a condition leaves a date. A zero end is open.
type interval struct {
	date     *Node
	from, to time.Time
	relative bool
	outside  bool // the condition leaves all the rest instead
}

func (d *draft) interval(e ast.ExprNode) (interval, bool) {
	switch e := e.(type) {
	case *ast.BetweenExpr:
		low, isLow := d.instance(e.Expr, e.Left)
		high, isHigh := d.instance(e.Expr, e.Right)
		low.to = high.to
		return low, isLow && isHigh && !e.Not
	case *ast.PatternLikeOrIlikeExpr:
		pattern, _ := literalIn(e.Pattern)
		v, ok := d.instance(e.Expr, ast.NewValueExpr(strings.Trim(pattern.text, "%- "), "", ""))
		v.outside = e.Not
		return v, ok
	case *ast.BinaryOperationExpr:
		w := called(e.Op.String())
		if w == nil || w.class != test {
			break
		}
		v, ok := d.instance(e.L, e.R)
		switch w.Name {
		case "<>":
			v.outside = true
		case "<":
			v.from, v.to = time.Time{}, v.from
		case "<=":
			v.from = time.Time{}
		case ">":
			v.from, v.to = v.to, time.Time{}
		case ">=":
			v.to = time.Time{}
		}
		return v, ok
	}
	return interval{}, false
}

// instance is the interval in which a date, or its year, month or day, equals a constant.
func (d *draft) instance(subject, constant ast.ExprNode) (interval, bool) {
	name, args := function(subject)
	if len(args) == 1 && (name == ast.Year || name == ast.Month || name == ast.Date) {
		subject = args[0]
	}
	v := interval{date: d.date(subject)}
	if v.date == nil {
		return v, false
	}
	if year, ok := relativeYear(constant); ok && name == ast.Year {
		v.from = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
		v.to = v.from.AddDate(1, 0, 0)
		return v, true
	}
	if day, ok := relativeDay(constant); ok {
		v.from, v.to, v.relative = day, day.AddDate(0, 0, 1), true
		return v, !day.Equal(someDay) || d.says("today") || len(d.q.Periods) > 0
	}
	l, _ := literalIn(constant)
	text := strings.TrimSuffix(strings.TrimSuffix(l.text, " 00:00:00"), " 23:59:59")
	for layout, length := range map[string][3]int{"2006": {1, 0, 0}, "2006-01": {0, 1, 0}, "2006-1-2": {0, 0, 1}} {
		if from, err := time.Parse(layout, text); err == nil {
			v.from, v.to = from, from.AddDate(length[0], length[1], length[2])
			return v, true
		}
	}
	return v, false
}

// date converts a column of dates, or its MIN or MAX. It returns nil for any other value.
func (d *draft) date(e ast.ExprNode) *Node {
	var n *Node
	if attempt(func() { n = d.value(e) }) != nil {
		return nil
	}
	c := n.Column
	if n.is("MIN") || n.is("MAX") || n.is("VIA") {
		c = n.Args[len(n.Args)-1].Column
	}
	if c == nil || !c.Kind.IsDate() && (c.Kind != schema.Text || len(c.Values) == 0 || !holdsDates(c)) {
		return nil
	}
	return n
}

// relativeDay evaluates today, or a whole number of days, weeks, months, quarters or years from it.
func relativeDay(e ast.ExprNode) (time.Time, bool) {
	if cast, ok := unwrapped(e).(*ast.FuncCastExpr); ok {
		return relativeDay(cast.Expr)
	}
	name, args := function(e)
	sign := map[string]int{ast.DateAdd: 1, ast.AddDate: 1, ast.DateSub: -1, ast.SubDate: -1}[name]
	switch {
	case name == ast.Date && len(args) == 1:
		return relativeDay(args[0])
	case sign == 0 || len(args) != 3:
		return someDay, slices.Contains(todays, name)
	}
	day, isDay := relativeDay(args[0])
	count, isCount := integerIn(args[1])
	step, isStep := map[string][2]int{"day": {0, 1}, "week": {0, 7}, "month": {1, 0}, "quarter": {3, 0}, "year": {12, 0}}[timeUnit(args[2])]
	return day.AddDate(0, sign*count*step[0], sign*count*step[1]), isDay && isCount && isStep
}

func relativeYear(e ast.ExprNode) (int, bool) {
	if minus, ok := unwrapped(e).(*ast.BinaryOperationExpr); ok && minus.Op == opcode.Minus {
		year, isYear := relativeYear(minus.L)
		count, isCount := integerIn(minus.R)
		return year - count, isYear && isCount
	}
	if name, args := function(e); name == ast.Year && len(args) == 1 {
		day, ok := relativeDay(args[0])
		return day.Year(), ok
	}
	return 0, false
}

func integerIn(e ast.ExprNode) (int, bool) {
	l, _ := literalIn(e)
	n, err := strconv.Atoi(l.text)
	return n, err == nil
}

// monthsOf reads a condition on the month or the quarter of a date as its first and last month, from 1.
func (d *draft) monthsOf(e ast.ExprNode) (date *Node, first, last int, ok bool) {
	var subject, low, high ast.ExprNode
	if between, ok := e.(*ast.BetweenExpr); ok && !between.Not {
		subject, low, high = between.Expr, between.Left, between.Right
	} else if equality, ok := e.(*ast.BinaryOperationExpr); ok && equality.Op == opcode.EQ {
		subject, low, high = equality.L, equality.R, equality.R
	}
	name, args := function(subject)
	months := map[string]int{ast.Month: 1, ast.Quarter: 3}[name]
	first, isFirst := integerIn(low)
	last, isLast := integerIn(high)
	if months == 0 || len(args) != 1 || !isFirst || !isLast {
		return nil, 0, 0, false
	}
	date = d.date(args[0])
	return date, (first-1)*months + 1, last * months, date != nil
}

// jointInterval is the interval of a start with an end, or of a year with some of its months.
func (d *draft) jointInterval(a, b ast.ExprNode) (interval, bool) {
	v, ok := d.interval(a)
	if !ok || v.outside {
		return v, false
	}
	if date, first, last, ok := d.monthsOf(b); ok && date.equal(v.date) && v.to.Equal(v.from.AddDate(1, 0, 0)) {
		v.from, v.to = v.from.AddDate(0, first-1, 0), v.from.AddDate(0, last, 0)
		return v, true
	}
	end, ok := d.interval(b)
	open := v.to.IsZero() && end.from.IsZero()
	v.to = end.to
	return v, ok && open && end.date.equal(v.date)
}
