package plan

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/schema"
)

func aggregateName(e *ast.AggregateFuncExpr) string { return strings.ToLower(e.F) }

func (d *draft) aggregate(e *ast.AggregateFuncExpr) *Node {
	name, args := aggregateName(e), e.Args
	if name == ast.AggFuncGroupConcat {
		args = args[:len(args)-1] // the separator
	}
	if len(args) != 1 {
		panic(cannot("no plan has an aggregate of several values"))
	}
	when, then, otherwise := branches(args[0])
	if when == nil {
		return d.aggregateOf(name, e.Distinct, d.value(args[0]))
	}
	filter, value := both(d.conditions(conjuncts(when))), d.value(then)
	if len(filter) > 1 {
		panic(cannot("no plan filters an aggregate by alternatives"))
	}
	zero := otherwise != nil && d.isNumber(d.value(otherwise), "0")
	switch {
	case name == ast.AggFuncSum && d.isNumber(value, "1") && (zero || otherwise == nil):
		return node("FILTERED", d.countRows(), filter[0])
	case name == ast.AggFuncAvg && d.isNumber(value, "1") && zero:
		return node("/", node("FILTERED", d.countRows(), filter[0]), d.countRows())
	case name == ast.AggFuncAvg && d.isNumber(value, "100") && zero:
		return node("PERCENT", d.countRows(), filter[0])
	case otherwise == nil || zero && name == ast.AggFuncSum:
		return node("FILTERED", d.aggregateOf(name, e.Distinct, value), filter[0])
	}
	panic(cannot("no plan has an aggregate of this CASE"))
}

// branches takes apart IF, a CASE with one WHEN, or a comparison used as a number. An otherwise of NULL is nil, and
// all are nil for any other value.
func branches(e ast.ExprNode) (when, then, otherwise ast.ExprNode) {
	switch e := unwrapped(e).(type) {
	case *ast.CaseExpr:
		if len(e.WhenClauses) == 1 {
			when, then, otherwise = e.WhenClauses[0].Expr, e.WhenClauses[0].Result, e.ElseClause
			if e.Value != nil {
				when = equals(e.Value, when)
			}
		}
	case *ast.FuncCallExpr:
		if e.FnName.L == ast.If && len(e.Args) == 3 {
			when, then, otherwise = e.Args[0], e.Args[1], e.Args[2]
		}
	case *ast.BinaryOperationExpr:
		if w := called(e.Op.String()); w != nil && w.class == test {
			return e, ast.NewValueExpr(1, "", ""), ast.NewValueExpr(0, "", "")
		}
	}
	if value, ok := otherwise.(ast.ValueExpr); ok && value.GetValue() == nil {
		otherwise = nil
	}
	return when, then, otherwise
}

func (d *draft) aggregateOf(name string, distinct bool, arg *Node) *Node {
	switch w := called(name); {
	case name == ast.AggFuncCount:
		return d.count(distinct, arg)
	case w == nil || distinct && w.kind == schema.Decimal:
		panic(cannot("no plan has the aggregate %s", name))
	default:
		return &Node{Word: w, Args: []*Node{arg}}
	}
}

func (d *draft) count(distinct bool, arg *Node) *Node {
	c := arg.Column
	switch {
	case distinct && d.identified(arg) != nil && (d.every == nil || d.identified(arg) == c.Table):
		return node("COUNT", tableNode(choose(c.Identifies(), c.Table, d.identified(arg))))
	case distinct:
		return node("COUNT_DISTINCT", arg)
	case arg.constant() && d.every != nil && len(d.join.Determined(d.every)) < len(d.join.Tables):
		panic(cannot("COUNT(*) of an outer join counts a row with nothing as one"))
	case arg.constant(), c != nil && d.alwaysPresent(c) && d.every == nil:
		return d.countRows()
	case c != nil && d.alwaysPresent(c) && d.countable(c.Table):
		return node("COUNT", tableNode(c.Table))
	}
	return node("COUNT", arg)
}

// countRows counts the table of which the join has each row once. Of several, it takes one that refers to the others.
func (d *draft) countRows() *Node {
	tables := slices.DeleteFunc(slices.Clone(d.join.Tables), func(t *schema.Table) bool { return !d.countable(t) })
	if len(tables) == 0 { // the renderer counts the joined rows for a table without a key
		tables = slices.DeleteFunc(slices.Clone(d.join.Tables), func(t *schema.Table) bool { return len(t.Primary) > 0 })
	}
	if len(tables) == 0 {
		panic(cannot("the joined rows are those of no one table"))
	}
	child := slices.IndexFunc(tables, func(t *schema.Table) bool {
		return !slices.ContainsFunc(d.join.Keys, func(key *schema.Key) bool { return key.Parent() == t })
	})
	return node("COUNT", tableNode(tables[max(child, 0)]))
}

func (d *draft) countable(t *schema.Table) bool { return !(&scope{join: d.join}).repeats(t) }

// overall is the total of an aggregate over all groups. It is no word of the language, and only serves to find SHARE.
var overall = &Word{Name: "overall", class: refusal}

func (d *draft) window(e *ast.WindowFuncExpr) *Node {
	if strings.EqualFold(e.Name, ast.AggFuncSum) && e.Spec.PartitionBy == nil && e.Spec.OrderBy == nil && e.Spec.Name.L == "" {
		return &Node{Word: overall, Args: []*Node{d.value(e.Args[0])}}
	}
	panic(cannot("no plan has the window function %s", e.Name))
}

// percentOfAll converts a percentage whose whole is a subquery: the same aggregate without the groups, or with one
// condition fewer.
func (d *draft) percentOfAll() {
	last := &d.fields[len(d.fields)-1]
	part, whole := d.percentage(last.value)
	if part == nil || !whole.is("SUB") || !part.in(aggregate) {
		return
	}
	all := whole.Args[0]
	if all.has("GROUP") || !all.has("END") || !all.clauses("SELECT")[0].equal(part) {
		return
	}
	shared := conjunction(all.alternatives())
	holds := func(list conjunction, options []*Node) bool {
		return slices.ContainsFunc(list, func(other []*Node) bool { return slices.EqualFunc(options, other, (*Node).equal) })
	}
	own := slices.DeleteFunc(slices.Clone(d.where), func(options []*Node) bool { return holds(shared, options) })
	switch {
	case len(own)+len(shared) != len(d.where):
	case len(own) == 0 && len(d.keys) > 0:
		share := node("SHARE", part)
		for _, c := range d.order {
			c.Args[0] = choose(c.Args[0].equal(last.value), share, c.Args[0])
		}
		last.value = share
	case len(own) > 0 && len(both(own)) == 1 && len(d.keys) == 0 && len(d.fields) == 1:
		last.value, d.where = node("PERCENT", part, both(own)[0]), shared
	}
}
