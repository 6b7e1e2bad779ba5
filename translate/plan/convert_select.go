package plan

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/schema"
)

// draft is one SELECT on its way to a plan. It spells out all that the finished plan leaves implied.
type draft struct {
	*converter
	outer *draft

	sources []*source
	join    schema.Join
	ties    [][2]*schema.Column // equalities of a column of the outer query with one of this
	every   *schema.Table
	inner   []field // the outputs of the derived table that it reads in place of sources

	distinct bool
	fields   []field
	where    conjunction
	keys     []*Node
	order    []*Node // ASC and DESC clauses
	limit    *Node
	per      []*Node
}

// field is an output, with its name in lower case.
type field struct {
	name  string
	value *Node
}

func (c *converter) selection(s *ast.SelectStmt, outer *draft) *draft {
	c.declare(s.With)
	if rows := c.derived(s); rows != nil {
		return c.overDerived(s, rows, outer)
	}
	d := &draft{converter: c, outer: outer}
	tests := d.from(s)
	d.outputs(s)
	d.where = append(d.where, d.conditions(tests)...)
	d.rest(s)
	if len(d.keys) == 0 && d.aggregated() && len(d.plain()) > 0 {
		panic(cannot("a plain output stands beside an aggregate without GROUP BY"))
	}
	return d
}

func (d *draft) outputs(s *ast.SelectStmt) {
	var fields []field
	for _, f := range s.Fields.Fields {
		if f.WildCard != nil {
			fields = append(fields, d.wildcard(f.WildCard.Table.L)...)
			continue
		}
		name := f.AsName.L
		if column, ok := f.Expr.(*ast.ColumnNameExpr); ok && name == "" {
			name = column.Name.Name.L
		}
		fields = append(fields, field{name, d.value(f.Expr)})
	}
	d.fields, d.distinct = fields, d.distinct || s.Distinct
}

func (d *draft) wildcard(alias string) []field {
	if d.inner != nil {
		return d.inner
	}
	var fields []field
	for _, s := range d.sources {
		if alias != "" && alias != s.alias {
			continue
		}
		if s.via != nil {
			panic(cannot("no plan shows every column of a table used twice"))
		}
		fields = append(fields, field{value: node("ALL", tableNode(s.table))})
	}
	return fields
}

// rest reads the clauses after WHERE.
func (d *draft) rest(s *ast.SelectStmt) {
	if s.GroupBy != nil {
		if s.GroupBy.Rollup {
			panic(cannot("no plan has ROLLUP"))
		}
		for _, item := range s.GroupBy.Items {
			d.keys = append(d.keys, d.byItem(item))
		}
	}
	if s.Having != nil {
		if s.GroupBy == nil {
			panic(cannot("no plan has HAVING without GROUP BY"))
		}
		d.where = append(d.where, d.conditions(conjuncts(s.Having.Expr))...)
	}
	if s.OrderBy != nil {
		d.order = nil
		for _, item := range s.OrderBy.Items {
			direction := "ASC"
			if item.Desc {
				direction = "DESC"
			}
			d.order = append(d.order, node(direction, d.byItem(item)))
		}
	}
	if s.Limit != nil {
		if s.Limit.Offset != nil && d.literalOf(d.value(s.Limit.Offset)).text != "0" {
			panic(cannot("no plan has OFFSET"))
		}
		d.limit = d.value(s.Limit.Count)
	}
}

// byItem converts a key of GROUP BY or ORDER BY, where an output's name or position comes before a column's name.
func (d *draft) byItem(item *ast.ByItem) *Node {
	switch e := item.Expr.(type) {
	case *ast.PositionExpr:
		if e.N < 1 || e.N > len(d.fields) || d.fields[0].value.is("ALL") {
			panic(cannot("there is no output %d", e.N))
		}
		return d.fields[e.N-1].value
	case *ast.ColumnNameExpr:
		if n := fieldNamed(d.fields, e.Name.Name.L); n != nil && e.Name.Table.L == "" {
			return n
		}
	}
	return d.value(item.Expr)
}

func fieldNamed(fields []field, name string) *Node {
	if i := slices.IndexFunc(fields, func(f field) bool { return f.name == name }); i >= 0 {
		return fields[i].value
	}
	return nil
}

// spelt is the draft as a query, without its grouping and its joins.
func (d *draft) spelt() *Node {
	n := &Node{}
	if d.distinct {
		n.add("DISTINCT")
	}
	for _, f := range d.fields {
		n.add("SELECT", f.value)
	}
	n.Args = slices.Concat(n.Args, d.where.clauses(), d.order)
	if d.limit != nil {
		n.add("LIMIT", d.limit)
	}
	for _, key := range d.per {
		n.add("PER", key)
	}
	if d.every != nil {
		n.add("EVERY", tableNode(d.every))
	}
	return n
}

func (d *draft) aggregated() bool { return d.spelt().depth() > 0 }

// simple reports whether the query only picks rows.
func (d *draft) simple() bool {
	return !d.aggregated() && len(d.keys) == 0 && d.limit == nil && d.every == nil
}

func (d *draft) finish() *Node {
	if len(d.ties) > 0 {
		panic(cannot("no plan has a subquery that depends on the outer row"))
	}
	d.percentOfAll()
	n := d.group()
	n.add("END")
	d.checkRoles(n)
	n.Args = append(n.Args, d.joinClauses(mentions(n, nil), withoutIdleParents(d.join, mentions(n, nil)))...)
	// Bare totals of different tables would each be taken alone.
	if len(n.Args) == len(d.fields)+1 && len(d.plain()) == 0 && len(d.join.Tables) > 1 && separateTotals(n) {
		n.add("FROM", tableNode(d.join.Tables[len(d.join.Tables)-1]))
	}
	n.sortClauses()
	return n
}

func (n *Node) add(clause string, args ...*Node) { n.Args = append(n.Args, node(clause, args...)) }

func tableNode(t *schema.Table) *Node { return &Node{Item: itemOf(t)} }
