package plan

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"
	"github.com/pingcap/tidb/pkg/parser/types"
)

// called returns the word that a SQL function or operator converts to, or nil.
func called(name string) *Word {
	if i := slices.IndexFunc(Words, func(w *Word) bool { return w.call == name }); i >= 0 {
		return Words[i]
	}
	return nil
}

func (d *draft) value(e ast.ExprNode) *Node {
	if l, ok := literalIn(e); ok {
		return d.placeholder(l)
	}
	switch e := unwrapped(e).(type) {
	case *ast.ColumnNameExpr:
		return d.column(e.Name)
	case *ast.AggregateFuncExpr:
		return d.aggregate(e)
	case *ast.WindowFuncExpr:
		return d.window(e)
	case *ast.FuncCallExpr:
		return d.call(e)
	case *ast.SubqueryExpr:
		return node("SUB", d.query(e.Query, d))
	case *ast.FuncCastExpr:
		switch n := d.value(e.Expr); e.Tp.EvalType() {
		case types.ETReal, types.ETDecimal, types.ETDatetime:
			return n
		case types.ETInt:
			if n.Column != nil {
				return n
			}
		default:
		}
	case *ast.BinaryOperationExpr:
		if w := called(e.Op.String()); w != nil && w.class == scalar {
			return d.arithmetic(w, d.value(e.L), d.value(e.R))
		}
	}
	panic(cannot("no plan has a value like %T", unwrapped(e)))
}

var todays = []string{ast.Curdate, ast.CurrentDate, ast.Now, ast.CurrentTimestamp, ast.Sysdate}

// dateFormats are the patterns of DATE_FORMAT that a function of the same meaning stands for.
var dateFormats = map[string]string{"%Y": ast.Year, "%Y-%m": ast.Month, "%Y-%m-%d": ast.Date, "%M": ast.MonthName, "%W": ast.DayName, "%H": ast.Hour}

// function returns a call's name and arguments, in one spelling for those that have several.
func function(e ast.ExprNode) (string, []ast.ExprNode) {
	call, ok := unwrapped(e).(*ast.FuncCallExpr)
	if !ok {
		return "", nil
	}
	switch name, args := call.FnName.L, call.Args; {
	case name == ast.CharLength:
		return ast.Length, args
	case name == ast.Extract:
		return timeUnit(args[0]), args[1:]
	case name == ast.DateFormat && len(args) == 2:
		if pattern, _ := literalIn(args[1]); dateFormats[pattern.text] != "" {
			return dateFormats[pattern.text], args[:1]
		}
	}
	return call.FnName.L, call.Args
}

func timeUnit(e ast.ExprNode) string {
	if unit, ok := e.(*ast.TimeUnitExpr); ok {
		return strings.ToLower(unit.Unit.String())
	}
	return ""
}

func (d *draft) call(e *ast.FuncCallExpr) *Node {
	name, args := function(e)
	zeroSecond := false
	if len(args) == 2 {
		second, _ := literalIn(args[1])
		zeroSecond = second.text == "0"
	}
	switch w := called(name); {
	case w != nil && w.class != test && len(args) == len(w.args) && len(args) == 1:
		return &Node{Word: w, Args: []*Node{d.value(args[0])}}
	case slices.Contains(todays, name):
		return node("TODAY")
	case name == ast.DateDiff && len(args) == 2:
		return node("DAYS", d.value(args[1]), d.value(args[0]))
	case name == ast.TimestampDiff && byName[strings.ToUpper(timeUnit(args[0]))+"S"] != nil:
		return node(strings.ToUpper(timeUnit(args[0]))+"S", d.value(args[1]), d.value(args[2]))
	case name == ast.Nullif && zeroSecond: // guards a division, which gives NULL anyway
		return d.value(args[0])
	case (name == ast.Coalesce || name == ast.Ifnull) && zeroSecond && d.every != nil:
		if n := d.value(args[0]); n.is("SUM") || n.is("COUNT") {
			return n
		}
	}
	panic(cannot("no plan has the function %s", name))
}

// arithmetic applies an operator, and recognises percentages however their factors are ordered.
func (d *draft) arithmetic(w *Word, a, b *Node) *Node {
	n := &Node{Word: w, Args: []*Node{a, b}}
	if w.call == opcode.Mul.String() && d.isNumber(b, "1") {
		return a
	}
	if w.call == opcode.Mul.String() && d.isNumber(a, "1") {
		return b
	}
	part, whole := d.percentage(n)
	switch {
	case part == nil:
	case part.is("FILTERED") && part.Args[0].equal(whole):
		return node("PERCENT", part.Args...)
	case whole.Word == overall && whole.Args[0].equal(part):
		return node("SHARE", part)
	case part.is("-") && part.Args[1].equal(whole):
		return node("GROWTH", part.Args...)
	}
	return n
}

// percentage takes 100 * part / whole apart. Both are nil for any other value.
func (d *draft) percentage(n *Node) (part, whole *Node) {
	hundredTimes := func(n *Node) *Node {
		for i := 0; n.is("*") && i < 2; i++ {
			if d.isNumber(n.Args[i], "100") {
				return n.Args[1-i]
			}
		}
		return nil
	}
	if ratio := hundredTimes(n); ratio != nil && ratio.is("/") {
		return ratio.Args[0], ratio.Args[1]
	}
	if n.is("/") && hundredTimes(n.Args[0]) != nil {
		return hundredTimes(n.Args[0]), n.Args[1]
	}
	return nil, nil
}

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}
