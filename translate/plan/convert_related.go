package plan

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/schema"
)

// outerJoins says a SELECT's outer joins as NO, as EVERY, or not at all where WHERE undoes them. It returns the
// conditions that are left to convert.
func (d *draft) outerJoins(s *ast.SelectStmt, on, where []ast.ExprNode) []ast.ExprNode {
	isOptional := func(s *source) bool { return s.optional }
	onOptional := func(e ast.ExprNode) bool { return slices.ContainsFunc(d.referred(e), isOptional) }
	optional := slices.DeleteFunc(slices.Clone(d.sources), func(s *source) bool { return !s.optional })
	tested := slices.IndexFunc(where, onOptional)
	switch {
	case len(optional) == 0:
	case slices.ContainsFunc(on, func(e ast.ExprNode) bool { return !onOptional(e) }):
		panic(cannot("no plan has this outer join"))
	case tested < 0:
		d.every = d.sources[slices.IndexFunc(d.sources, func(s *source) bool { return !s.optional })].table
		kept := d.join.Determined(d.every)
		lost := slices.ContainsFunc(d.sources, func(s *source) bool { return !s.optional && !slices.Contains(kept, s.table) })
		if lost || len(on) > 0 && s.GroupBy == nil {
			panic(cannot("no plan has this outer join"))
		}
	case len(optional) > 1 || optional[0].via != nil:
		panic(cannot("no plan tests several outer joins"))
	case d.testsAbsence(where[tested]):
		where = slices.Delete(where, tested, tested+1)
		d.antiJoin(optional[0], on)
		return where
	case slices.ContainsFunc(slices.Concat(d.conditions(where[tested:tested+1])...), func(n *Node) bool { return n.is("NULL") || !onlyOf(n, optional[0].table) }):
		panic(cannot("no plan has this outer join"))
	}
	return append(on, where...)
}

func onlyOf(n *Node, t *schema.Table) bool { return slices.Equal(mentions(n, nil), []*schema.Table{t}) }

// testsAbsence reports whether a condition is IS NULL on a column that no joined row lacks.
func (d *draft) testsAbsence(e ast.ExprNode) bool {
	test, ok := e.(*ast.IsNullExpr)
	if !ok || test.Not {
		return false
	}
	c := d.value(test.Expr).Column
	return c != nil && d.alwaysPresent(c)
}

func (d *draft) alwaysPresent(c *schema.Column) bool {
	return slices.Contains(c.Table.Primary, c) || len(equated(d.join.Keys, c)) > 1
}

func (d *draft) antiJoin(absent *source, on []ast.ExprNode) {
	sub := &draft{join: schema.Join{Tables: []*schema.Table{absent.table}}, where: d.conditions(on)}
	touches := func(key *schema.Key) bool { return key.Child() == absent.table || key.Parent() == absent.table }
	key := d.join.Keys[slices.IndexFunc(d.join.Keys, touches)]
	d.sources = slices.DeleteFunc(d.sources, func(s *source) bool { return s == absent })
	d.join.Tables = slices.DeleteFunc(d.join.Tables, func(t *schema.Table) bool { return t == absent.table })
	d.join.Keys = slices.DeleteFunc(d.join.Keys, touches)
	own, far := key.To[0], key.From[0]
	if own.Table == absent.table {
		own, far = far, own
	}
	n := d.related("NO", own, far, sub)
	if n == nil || len(d.join.Keys) != len(d.join.Tables)-1 {
		panic(cannot("no plan has this outer join"))
	}
	d.where = append(d.where, []*Node{n})
}

func (d *draft) exists(e *ast.SubqueryExpr, negated bool) *Node {
	if s, ok := e.Query.(*ast.SelectStmt); ok {
		if sub := d.selection(s, d); len(sub.ties) == 1 {
			if n := d.related(choose(negated, "NO", "SOME"), sub.ties[0][0], sub.ties[0][1], sub); n != nil {
				return n
			}
		}
	}
	panic(cannot("no plan has this EXISTS"))
}

// childless returns NO for a key that is not among those that a query's rows refer to, or else nil.
func (d *draft) childless(key *Node, rows ast.Node) *Node {
	s, ok := rows.(*ast.SelectStmt)
	if !ok || key.Column == nil {
		return nil
	}
	sub := d.selection(s, d)
	far := sub.fields[0].value.Column
	if len(sub.fields) > 1 || far == nil || len(sub.ties) > 0 {
		return nil
	}
	if slices.Contains(equated(sub.join.Keys, far), key.Column) && key.Column.Identifies() {
		return d.related("NO", key.Column, key.Column, sub)
	}
	if k := d.q.Schema.KeyBetween(far, key.Column); !slices.Contains(d.q.Schema.Keys, k) || !slices.Equal(k.To, []*schema.Column{key.Column}) {
		return nil
	}
	return d.related("NO", key.Column, far, sub)
}

// exceptAsNo converts a table's rows EXCEPT those that join another's. It returns nil for any other set operation.
func (c *converter) exceptAsNo(sides []ast.Node, outer *draft) *Node {
	left, isLeft := sides[0].(*ast.SelectStmt)
	right, isRight := sides[len(sides)-1].(*ast.SelectStmt)
	if len(sides) != 2 || !isLeft || !isRight || setOperator(right) != "EXCEPT" {
		return nil
	}
	d, sub := c.selection(left, outer), c.selection(right, outer)
	if !d.simple() || len(d.join.Tables) != 1 || len(sub.ties) > 0 {
		return nil
	}
	var n *Node
	t := d.join.Tables[0]
	shows := func(c *schema.Column) bool {
		return slices.ContainsFunc(d.fields, func(f field) bool { return f.value.Column == c || f.value.is("ALL") })
	}
	// A row's name stands for the row, as it does when rows are grouped.
	named := slices.ContainsFunc(t.Label, shows) || slices.ContainsFunc(t.Columns, func(c *schema.Column) bool { return c.Identifies() && shows(c) })
	switch {
	case named && slices.EqualFunc(d.fields, sub.fields, func(a, b field) bool { return a.value.equal(b.value) }):
		n = d.related("NO", t.Columns[0], t.Columns[0], sub)
	case len(d.fields) == 1:
		n = d.childless(d.fields[0].value, right)
	}
	if n == nil {
		return nil
	}
	d.where = append(d.where, []*Node{n})
	return d.finish()
}

// related returns SOME or NO for a subquery whose column far equals this query's column own, or nil if neither can
// say it. Where the two are the same column, both queries read the same row of its table.
func (d *draft) related(word string, own, far *schema.Column, sub *draft) *Node {
	anchor, want := own.Table, sub.join
	if !sub.simple() || slices.ContainsFunc(sub.sources, func(s *source) bool { return s.via != nil }) {
		return nil
	}
	if own != far {
		want.Tables = append([]*schema.Table{anchor}, want.Tables...)
		want.Keys = append([]*schema.Key{d.q.Schema.KeyBetween(far, own)}, want.Keys...)
		if slices.Contains(sub.join.Tables, anchor) {
			return nil
		}
	}
	var best *Node
	body := &Node{Args: sub.where.clauses()}
	for _, target := range appendNew(mentions(body, nil), want.Tables...) {
		if slices.Contains(d.join.Tables, target) || !d.nearestTo(target, anchor) {
			continue
		}
		var joins []*Node
		if attempt(func() { joins = d.joinClauses(mentions(body, []*schema.Table{anchor, target}), want) }) != nil {
			continue
		}
		query := &Node{Args: slices.Concat(body.Args, joins, []*Node{node("END")})}
		if query.sortClauses(); best == nil || len(query.Args) < len(best.Args[1].Args) {
			best = node(word, tableNode(target), query)
		}
	}
	return best
}

// nearestTo reports whether the renderer ties a table to the anchor, in whatever order this query's tables come.
func (d *draft) nearestTo(target, anchor *schema.Table) bool {
	return !slices.ContainsFunc(d.join.Tables, func(other *schema.Table) bool {
		rivals := &scope{renderer: &renderer{q: d.q}, join: schema.Join{Tables: []*schema.Table{other, anchor}}}
		return other != anchor && rivals.nearest(target, nil) != anchor
	})
}
