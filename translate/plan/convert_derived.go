package plan

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"
)

// derived returns the query that is all of a SELECT's FROM clause, or nil.
func (c *converter) derived(s *ast.SelectStmt) ast.Node {
	if s.From == nil || s.From.TableRefs.Right != nil {
		return nil
	}
	only, ok := s.From.TableRefs.Left.(*ast.TableSource)
	if !ok {
		return nil
	}
	if name, ok := only.Source.(*ast.TableName); ok {
		return c.views[name.Name.L]
	}
	return only.Source
}

func oneBareOutput(s *ast.SelectStmt) bool {
	return len(s.Fields.Fields) == 1 && s.Where == nil && s.GroupBy == nil && s.Having == nil && s.OrderBy == nil && s.Limit == nil
}

func showsAll(s *ast.SelectStmt) bool { return oneBareOutput(s) && s.Fields.Fields[0].WildCard != nil }

func onlyCounts(s *ast.SelectStmt) bool {
	count, ok := s.Fields.Fields[0].Expr.(*ast.AggregateFuncExpr)
	if !ok || !oneBareOutput(s) || aggregateName(count) != ast.AggFuncCount || count.Distinct {
		return false
	}
	_, rows := count.Args[0].(ast.ValueExpr)
	return rows
}

// overDerived merges a SELECT into the derived table that it reads.
func (c *converter) overDerived(s *ast.SelectStmt, rows ast.Node, outer *draft) *draft {
	inner, ok := rows.(*ast.SelectStmt)
	if !ok {
		panic(cannot("no plan reads from a set operation"))
	}
	views := c.views
	c.views = map[string]ast.Node{} // a view must not find itself
	for name, view := range views {
		if view != rows {
			c.views[name] = view
		}
	}
	d := c.selection(inner, outer)
	c.views = views

	before := *d
	d.inner, d.fields = d.fields, nil
	d.outputs(s)
	if s.Where != nil {
		d.where = append(d.where, d.conditions(conjuncts(s.Where))...)
	}
	d.rest(s)
	regroups := s.GroupBy != nil || slices.ContainsFunc(s.Fields.Fields, func(f *ast.SelectField) bool {
		return f.Expr != nil && ast.HasAggFlag(f.Expr)
	})
	switch {
	case before.limit != nil && (regroups || s.Distinct || s.Where != nil || s.OrderBy != nil || s.Limit != nil):
		panic(cannot("no plan goes on after LIMIT"))
	case before.distinct && (regroups || len(d.fields) != len(before.fields)):
		panic(cannot("no plan goes on after DISTINCT"))
	case regroups && (before.aggregated() || len(before.keys) > 0):
		if s.GroupBy != nil || slices.ContainsFunc(d.fields, func(f field) bool { return f.value.depth() != maxAggregateDepth }) {
			panic(cannot("no plan groups these groups"))
		}
		d.order = nil
	}
	return d
}
