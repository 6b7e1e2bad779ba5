package plan

import (
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
)

// expand replaces each taught column by its formula, as a tree over real columns and the plan's own aggregates. Joins,
// grouping and the care against repeated rows then treat it like any other value.
func (r *renderer) expand(n *Node) *Node {
	switch f, of := n.formula(), n.operandFormula(); {
	case f != nil && f.Kind == schema.Flag:
		return r.term(n.Column, scalar, "(", " IS TRUE)")
	case f != nil:
		return r.term(n.Column, scalar, "", "")
	case n.is("VIA") && of == nil && n.Args[1].formula() != nil:
		return r.through(n.Args[0], r.expand(n.Args[1]))
	case of != nil && n.is("VIA"), n.is("ON") && (of != nil || n.Args[1].formula() != nil):
		r.fail("a term is no key")
		return n
	case of != nil && of.Kind == schema.Flag && (n.is("TRUE") || n.is("FALSE")):
		return r.holds(n.Args[0].Column, n.is("TRUE"))
	case of != nil && of.Kind == schema.Flag && (n.is("COUNT") || n.is("COUNT_DISTINCT")):
		return node("FILTERED", node("COUNT", &Node{Item: itemOf(of.Table)}), r.holds(n.Args[0].Column, true))
	case of != nil && of.Measure() && r.restates(n):
		return r.expand(n.Args[0])
	}
	expanded := *n
	expanded.Args = make([]*Node, len(n.Args))
	for i, arg := range n.Args {
		expanded.Args[i] = r.expand(arg)
	}
	// The grammar took a measure for a plain column.
	key := n.is("GROUP") || n.is("PER") || n.in(measure) && len(n.Args) > 1
	if key && expanded.Args[len(n.Args)-1].depth() > 0 || n.in(aggregate) && expanded.depth() > maxAggregateDepth {
		r.fail("a measure cannot stand under %s", n.Word.Name)
	}
	return &expanded
}

func (n *Node) formula() *schema.Formula {
	if n.Column == nil {
		return nil
	}
	return n.Column.Formula
}

func (n *Node) operandFormula() *schema.Formula {
	if len(n.Args) == 0 {
		return nil
	}
	return n.Args[0].formula()
}

// restates reports whether an aggregate of a measure is just that measure. The model takes the measure for a column,
// so it sums it, counts "buyers", or averages one that is called "average order value".
func (r *renderer) restates(n *Node) bool {
	c := n.Args[0].Column
	switch parts := c.Formula.Parts; {
	case n.is("SUM"), n.is("COUNT"), n.is("COUNT_DISTINCT"):
		return true
	case !n.is("AVG"):
		return len(parts) == 1 && n.is(parts[0].Aggregate)
	}
	for i, w := range r.q.Words {
		if levels := r.q.Links[link.Of(c)]; slices.Contains([]string{"average", "avg", "mean", "typical"}, w.Text) && (levels == nil || levels[i] != link.WholeName) {
			return false
		}
	}
	return true
}

func (r *renderer) term(c *schema.Column, as class, before, after string) *Node {
	r.Columns, r.Tables = appendNew(r.Columns, c), appendNew(r.Tables, c.Formula.Reads...)
	n := formulaNode(c.Formula)
	*n.Word = Word{Name: "taught", class: as, formula: c.Formula, term: c, sql: before + "{0}" + after, english: c.Formula.Term, column: c.Name}
	return n
}

// holds is a condition or its opposite. A row of which it is NULL counts as not meeting it.
func (r *renderer) holds(c *schema.Column, met bool) *Node {
	if met {
		return r.term(c, predicate, "", "")
	}
	n := r.term(c, predicate, "", " IS NOT TRUE")
	n.Word.english, n.Word.column = "not "+n.Word.english, "not_"+n.Word.column
	return n
}

func formulaNode(f *schema.Formula) *Node {
	switch {
	case f.Column != nil:
		return &Node{Item: link.Of(f.Column)}
	case f.Aggregate != "" && len(f.Parts) == 0:
		return node(f.Aggregate, &Node{Item: itemOf(f.Table)})
	case f.Aggregate != "":
		return node(f.Aggregate, formulaNode(f.Parts[0]))
	}
	n := &Node{Word: &Word{Name: "taught", class: scalar, formula: f, sql: "{0}"}}
	if spansTables(f) {
		n.Args = append(n.Args, node("COUNT", &Node{Item: itemOf(f.Table)}))
	}
	for _, part := range f.Parts {
		n.Args = append(n.Args, formulaNode(part))
	}
	return n
}

// spansTables reports whether a measure has aggregates of several tables. Its node then has a first argument that is
// never shown, and makes the join start from their owner: an order with no payment still counts in "ordered less paid".
func spansTables(f *schema.Formula) bool {
	return f != nil && f.Measure() && slices.ContainsFunc(f.Parts, func(part *schema.Formula) bool { return part.Table != f.Table })
}

// through makes an expanded term read the row that a key column refers to.
func (r *renderer) through(key, n *Node) *Node {
	if n.depth() > 0 {
		r.fail("a measure is not of one row")
	}
	for i, arg := range n.Args {
		n.Args[i] = node("VIA", key, arg)
	}
	n.Word.english += " (through " + key.String() + ")"
	return n
}

// taught reports whether a node is a formula, or a part of one.
func (n *Node) taught() bool { return n.Word != nil && n.Word.formula != nil }

// untaught returns the aggregate of a measure that is nothing more, or else the node.
func (n *Node) untaught() *Node {
	if n.taught() && strings.Join(n.Word.formula.Text, "") == "" {
		return n.Args[0]
	}
	return n
}

func (s *scope) formula(n *Node) expr {
	f, e := n.Word.formula, expr{}
	for i, arg := range n.Args[len(n.Args)-len(f.Parts):] {
		part := s.value(arg)
		e.sql, e.aggregated = e.sql+f.Text[i]+part.sql, part.aggregated
	}
	if e.sql += f.Text[len(f.Parts)]; n.untaught() == n {
		e.sql = "(" + e.sql + ")"
	}
	e.sql, e.english, e.name, e.kind = fill(n.Word.sql, e.sql), n.Word.english, n.Word.column, f.Kind
	if f.Kind == schema.Text {
		e.column = n.Word.term
	}
	// Where an outer join found no row, COALESCE or IS NULL would still make something of it.
	if !f.Measure() && n.untaught() == n && slices.Contains(mentions(n, nil), f.Table) && s.outer(f.Table) {
		e.sql = "CASE WHEN " + s.presence(f.Table, "").sql + " IS NOT NULL THEN " + e.sql + " END"
	}
	return e
}

// uncountable reports whether the joins repeat rows of a taught aggregate that no key tells apart.
func (s *scope) uncountable(n *Node) bool {
	if !n.Args[0].taught() || n.depth() > 1 || !n.is("SUM") && !n.is("AVG") && !n.is("COUNT") {
		return false
	}
	t := s.grain(n.Args[0])
	return t != nil && len(t.Primary) == 0 && s.repeats(t)
}
