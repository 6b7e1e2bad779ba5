package plan

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"askproxy/schema"
	"askproxy/translate/link"
)

// source is one use of a table in a FROM clause.
type source struct {
	alias    string
	table    *schema.Table
	optional bool           // it is outer-joined
	via      *schema.Column // the key that leads to it, if the table is used twice
}

// reference is a column of a source.
type reference struct {
	*source
	column *schema.Column
}

func (r reference) node() *Node {
	if r.via != nil {
		return node("VIA", columnNode(r.via), columnNode(r.column))
	}
	return columnNode(r.column)
}

func columnNode(c *schema.Column) *Node { return &Node{Item: link.Of(c)} }

// edge is an equality between columns of two sources.
type edge [2]reference

// from finds a SELECT's tables and how they are joined. It returns the conditions that do not join them.
func (d *draft) from(s *ast.SelectStmt) []ast.ExprNode {
	if s.From == nil {
		return nil
	}
	edges, on := d.addSources(s.From.TableRefs)
	pick := func(tests []ast.ExprNode) []ast.ExprNode {
		return slices.DeleteFunc(tests, func(test ast.ExprNode) bool {
			e, ok := d.edge(test)
			if ok && e[0].source != nil {
				edges = append(edges, e)
			}
			return ok
		})
	}
	on, where := pick(on), pick(conjuncts(s.Where))
	d.connect(d.findRoles(edges), slices.Concat(on, where))
	return d.outerJoins(s, on, where)
}

func (d *draft) addSources(from ast.ResultSetNode) (using []edge, on []ast.ExprNode) {
	switch from := from.(type) {
	case *ast.TableSource:
		name, ok := from.Source.(*ast.TableName)
		if !ok || d.q.Schema.Table(name.Name.O) == nil {
			panic(cannot("no plan joins anything but the schema's tables"))
		}
		s := &source{alias: from.AsName.L, table: d.q.Schema.Table(name.Name.O)}
		if s.alias == "" {
			s.alias = name.Name.L
		}
		d.sources = append(d.sources, s)
	case *ast.Join:
		start := len(d.sources)
		if using, on = d.addSources(from.Left); from.Right == nil {
			return using, on
		}
		middle := len(d.sources)
		moreUsing, moreOn := d.addSources(from.Right)
		using, on = append(using, moreUsing...), append(on, moreOn...)
		left, right := d.sources[start:middle], d.sources[middle:]
		for _, s := range map[ast.JoinType][]*source{ast.LeftJoin: right, ast.RightJoin: left}[from.Tp] {
			s.optional = true
		}
		for _, name := range from.Using {
			e := edge{lookUp(left, name), lookUp(right, name)}
			if e[0].source == nil || e[1].source == nil {
				panic(cannot("the tables do not share %s", name.Name.O))
			}
			using = append(using, e)
		}
		if from.On != nil {
			on = append(on, conjuncts(from.On.Expr)...)
		}
	}
	return using, on
}

// lookUp returns the column of a name, or the zero reference.
func lookUp(sources []*source, name *ast.ColumnName) reference {
	for _, s := range sources {
		if c := s.table.Column(name.Name.O); c != nil && (name.Table.L == "" || name.Table.L == s.alias) {
			return reference{s, c}
		}
	}
	return reference{}
}

func (d *draft) column(name *ast.ColumnName) *Node {
	if n := fieldNamed(d.inner, name.Name.L); n != nil {
		return n
	}
	if d.inner != nil { // only * lets a derived table's own columns through
		name = &ast.ColumnName{Name: name.Name}
	}
	if r := lookUp(d.sources, name); r.source != nil {
		return r.node()
	}
	if n := fieldNamed(d.fields, name.Name.L); n != nil && name.Table.L == "" {
		return n
	}
	panic(cannot("no table of this query has the column %s", name.Name.O))
}

// edge reads a condition that joins two sources. One that ties this query to the outer one is recorded, and is the
// zero edge.
func (d *draft) edge(test ast.ExprNode) (edge, bool) {
	equality, ok := test.(*ast.BinaryOperationExpr)
	if !ok || equality.Op != opcode.EQ {
		return edge{}, false
	}
	left, isLeft := unwrapped(equality.L).(*ast.ColumnNameExpr)
	right, isRight := unwrapped(equality.R).(*ast.ColumnNameExpr)
	if !isLeft || !isRight {
		return edge{}, false
	}
	e := edge{lookUp(d.sources, left.Name), lookUp(d.sources, right.Name)}
	if e[0].source != nil && e[1].source != nil {
		return e, e[0].source != e[1].source
	}
	own, other := e[0], right
	if own.source == nil {
		own, other = e[1], left
	}
	if own.source == nil || d.outer == nil {
		return edge{}, false
	}
	far := lookUp(d.outer.sources, other.Name)
	if far.source == nil || far.via != nil {
		return edge{}, false
	}
	d.ties = append(d.ties, [2]*schema.Column{far.column, own.column})
	return edge{}, true
}

// referred lists the sources whose columns an expression uses.
func (d *draft) referred(e ast.ExprNode) []*source {
	finder := &sourceFinder{among: d.sources}
	e.Accept(finder)
	return finder.found
}

type sourceFinder struct{ among, found []*source }

func (f *sourceFinder) Enter(n ast.Node) (ast.Node, bool) {
	if name, ok := n.(*ast.ColumnName); ok && lookUp(f.among, name).source != nil {
		f.found = appendNew(f.found, lookUp(f.among, name).source)
	}
	_, subquery := n.(*ast.SubqueryExpr)
	return n, subquery
}

func (f *sourceFinder) Leave(n ast.Node) (ast.Node, bool) { return n, true }

func unwrapped(e ast.ExprNode) ast.ExprNode {
	if brackets, ok := e.(*ast.ParenthesesExpr); ok {
		return unwrapped(brackets.Expr)
	}
	return e
}

func conjuncts(e ast.ExprNode) []ast.ExprNode {
	if e == nil {
		return nil
	}
	if and, ok := unwrapped(e).(*ast.BinaryOperationExpr); ok && and.Op == opcode.LogicAnd {
		return append(conjuncts(and.L), conjuncts(and.R)...)
	}
	return []ast.ExprNode{unwrapped(e)}
}
