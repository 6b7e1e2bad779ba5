package eval

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/format"

	"askproxy/guard"
)

// sortKeys gives the columns of a query's result whose order an answer must keep: none without a top-level ORDER BY,
// the sort keys where all are selected (so that ties may fall either way), and otherwise every column.
func sortKeys(query, sqlMode string, columns int) ([]int, error) {
	statement, err := guard.Parse(query, sqlMode)
	if err != nil {
		return nil, err
	}
	order, fields := outermost(statement)
	if order == nil {
		return nil, nil
	}
	var keys []int
	for _, item := range order.Items {
		keys = append(keys, position(item.Expr, fields))
	}
	if slices.Contains(keys, -1) {
		return indexes(columns), nil
	}
	return keys, nil
}

// outermost finds the ORDER BY that decides a statement's order, and the fields that name its columns.
func outermost(node ast.Node) (*ast.OrderByClause, []*ast.SelectField) {
	var own *ast.OrderByClause
	var first ast.Node
	single := true
	switch node := node.(type) {
	case *ast.SelectStmt:
		return node.OrderBy, node.Fields.Fields
	case *ast.SetOprStmt:
		own, first = node.OrderBy, node.SelectList
	case *ast.SetOprSelectList:
		own, first, single = node.OrderBy, node.Selects[0], len(node.Selects) == 1
	default:
		return nil, nil
	}
	inner, fields := outermost(first)
	if own == nil && single {
		return inner, fields
	}
	return own, fields
}

// position is the index of the field that a sort key stands for, or -1.
func position(key ast.ExprNode, fields []*ast.SelectField) int {
	if p, ok := key.(*ast.PositionExpr); ok {
		return p.N - 1
	}
	if slices.ContainsFunc(fields, func(f *ast.SelectField) bool { return f.WildCard != nil }) {
		return -1
	}
	if c, ok := key.(*ast.ColumnNameExpr); ok && c.Name.Table.L == "" {
		if i := slices.IndexFunc(fields, func(f *ast.SelectField) bool { return f.AsName.L == c.Name.Name.L }); i >= 0 {
			return i
		}
	}
	text := restored(key)
	return slices.IndexFunc(fields, func(f *ast.SelectField) bool { return text != "" && restored(f.Expr) == text })
}

// restored is an expression in one spelling, or empty if the parser cannot write it.
func restored(node ast.Node) string {
	var text strings.Builder
	if node.Restore(format.NewRestoreCtx(format.DefaultRestoreFlags|format.RestoreNameLowercase, &text)) != nil {
		return ""
	}
	return text.String()
}
