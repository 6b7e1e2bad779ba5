package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/guard"
	"askproxy/translate/link"
)

// FromSQL returns the shortest plan that says what a SELECT does, with its literals as spans of the question. It is an
// error if the language cannot say that, or if the question lacks a literal.
func FromSQL(sql string, q *link.Question) (root *Node, err error) {
	statement, err := guard.Parse(sql, "")
	if err != nil {
		return nil, err
	}
	c := &converter{q: q, views: map[string]ast.Node{}, taken: map[link.Span]bool{}}
	if err := attempt(func() { root = c.bind(c.statement(statement)) }); err != nil {
		return nil, err
	}
	if root, err = Build(root.Actions()); err != nil {
		return nil, err
	}
	if _, err := Render(root, q, ""); err != nil {
		return nil, fmt.Errorf("the plan does not render: %w", err)
	}
	return root, nil
}

// converter holds what the queries of one statement share.
type converter struct {
	q        *link.Question
	views    map[string]ast.Node // the queries of WITH, by their names in lower case
	literals []literal
	taken    map[link.Span]bool
}

// unsayable unwinds a conversion from any depth of the syntax tree. It never leaves attempt.
type unsayable struct{ error }

func cannot(format string, args ...any) unsayable { return unsayable{fmt.Errorf(format, args...)} }

func attempt(convert func()) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case unsayable:
			err = reason.error
		default:
			panic(reason)
		}
	}()
	convert()
	return nil
}

func (c *converter) statement(statement ast.Node) *Node {
	if s, ok := statement.(*ast.SelectStmt); ok {
		c.declare(s.With)
		if rows := c.derived(s); rows != nil && onlyCounts(s) {
			return node("COUNT_ROWS", c.query(rows, nil))
		}
	}
	return c.query(statement, nil)
}

func (c *converter) declare(with *ast.WithClause) {
	if with == nil {
		return
	}
	for _, view := range with.CTEs {
		if with.IsRecursive || len(view.ColNameList) > 0 || c.q.Schema.Table(view.Name.O) != nil {
			panic(cannot("no plan has this kind of WITH"))
		}
		c.views[view.Name.L] = view.Query.Query
	}
}

// query converts a SELECT or a set operation that takes nothing from the query around it.
func (c *converter) query(statement ast.Node, outer *draft) *Node {
	switch s := statement.(type) {
	case *ast.SelectStmt:
		if rows, ok := c.derived(s).(*ast.SetOprStmt); ok && showsAll(s) {
			return c.query(rows, outer)
		}
		return c.selection(s, outer).finish()
	case *ast.SetOprStmt:
		if s.OrderBy != nil || s.Limit != nil {
			panic(cannot("no plan sorts a set operation"))
		}
		c.declare(s.With)
		return c.query(s.SelectList, outer)
	case *ast.SetOprSelectList:
		if s.OrderBy != nil || s.Limit != nil {
			panic(cannot("no plan sorts a set operation"))
		}
		return c.setOperation(s.Selects, outer)
	}
	panic(cannot("the statement is not a SELECT"))
}

func (c *converter) setOperation(sides []ast.Node, outer *draft) *Node {
	if n := c.exceptAsNo(sides, outer); n != nil {
		return n
	}
	var whole *Node
	for i, side := range slices.Backward(sides) {
		n := c.query(side, outer)
		if len(sides) > 1 && !n.has("END") {
			panic(cannot("no plan nests set operations"))
		}
		if whole != nil {
			n.Args[len(n.Args)-1] = node(setOperator(sides[i+1]), whole)
		}
		whole = n
	}
	return whole
}

// setOperator is the word that stands before a later side of a set operation.
func setOperator(side ast.Node) string {
	var operator *ast.SetOprType
	switch s := side.(type) {
	case *ast.SelectStmt:
		operator = s.AfterSetOperator
	case *ast.SetOprSelectList:
		operator = s.AfterSetOperator
	}
	if operator == nil || strings.HasSuffix(operator.String(), " ALL") {
		panic(cannot("no plan keeps the repeats of a set operation"))
	}
	return operator.String()
}
