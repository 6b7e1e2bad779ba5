package lesson

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"askproxy/schema"
)

// functionKinds has the functions whose value is not a quantity.
var functionKinds = func() map[string]schema.Kind {
	kinds := map[string]schema.Kind{}
	for kind, names := range map[schema.Kind]string{
		schema.Flag: "isnull find_in_set json_contains json_contains_path json_valid",
		schema.Year: "year",
		schema.Time: "time timediff maketime sec_to_time curtime",
		schema.Date: "date curdate current_date from_days last_day makedate utc_date " + ast.DateLiteral,
		schema.DateTime: "adddate addtime convert_tz date_add date_sub from_unixtime now str_to_date subdate subtime " +
			"timestamp timestampadd",
		schema.Text: "concat concat_ws date_format dayname elt format hex inet_ntoa json_extract json_type json_unquote " +
			"json_value lcase left lower lpad ltrim md5 mid monthname regexp_replace regexp_substr replace reverse right " +
			"rpad rtrim soundex substr substring substring_index time_format trim ucase upper",
	} {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = kind
		}
	}
	return kinds
}()

var (
	logical = []opcode.Op{
		opcode.LogicAnd, opcode.LogicOr, opcode.LogicXor, opcode.Not, opcode.Not2,
		opcode.EQ, opcode.NE, opcode.LT, opcode.LE, opcode.GT, opcode.GE, opcode.NullEQ,
	}
	castKinds = map[byte]schema.Kind{
		mysql.TypeVarString: schema.Text, mysql.TypeString: schema.Text, mysql.TypeDate: schema.Date,
		mysql.TypeDatetime: schema.DateTime, mysql.TypeDuration: schema.Time,
	}
)

// choices returns the expressions of which a value is always one, or just that value.
func choices(n ast.ExprNode) (all []ast.ExprNode) {
	var options []ast.ExprNode
	switch n := n.(type) {
	case *ast.ParenthesesExpr:
		options = append(options, n.Expr)
	case *ast.CaseExpr:
		for _, when := range n.WhenClauses {
			options = append(options, when.Result)
		}
		if n.ElseClause != nil {
			options = append(options, n.ElseClause)
		}
	case *ast.AggregateFuncExpr:
		if strings.EqualFold(n.F, "min") || strings.EqualFold(n.F, "max") {
			options = n.Args
		}
	case *ast.FuncCallExpr:
		if n.FnName.L == "if" && len(n.Args) > 1 {
			options = n.Args[1:]
		} else if slices.Contains([]string{"coalesce", "ifnull", "nullif", "greatest", "least"}, n.FnName.L) {
			options = n.Args
		}
	case ast.ValueExpr:
		if n.GetValue() == nil {
			return nil
		}
	}
	if len(options) == 0 {
		return []ast.ExprNode{n}
	}
	for _, option := range options {
		all = append(all, choices(option)...)
	}
	return all
}

// kind tells what a question can do with a value. What is not known to be anything else is a quantity.
func (b builder) kind(n ast.ExprNode) schema.Kind {
	options := choices(n)
	if len(options) == 0 {
		return schema.Decimal
	}
	kind := b.kindOfOne(options[0])
	// A flag is read as true or false, which would hide any other number that it can be.
	if kind == schema.Flag && (len(options) > 1 || len(b.aggregates) > 0 && isColumn(options[0])) {
		return schema.Integer
	}
	return kind
}

func isColumn(n ast.ExprNode) bool {
	_, ok := n.(*ast.ColumnNameExpr)
	return ok
}

func (b builder) kindOfOne(n ast.ExprNode) schema.Kind {
	switch n := n.(type) {
	case *ast.BetweenExpr, *ast.IsNullExpr, *ast.IsTruthExpr, *ast.PatternInExpr, *ast.PatternLikeOrIlikeExpr,
		*ast.PatternRegexpExpr, *ast.ExistsSubqueryExpr, *ast.CompareSubqueryExpr:
		return schema.Flag
	case *ast.BinaryOperationExpr:
		if slices.Contains(logical, n.Op) {
			return schema.Flag
		}
	case *ast.UnaryOperationExpr:
		if slices.Contains(logical, n.Op) {
			return schema.Flag
		}
	case *ast.ColumnNameExpr:
		if c := b.columns[n.Name]; c.Yes == "" {
			return c.Kind
		}
		return schema.Text
	case *ast.FuncCallExpr:
		if kind, ok := functionKinds[n.FnName.L]; ok {
			return kind
		}
	case *ast.FuncCastExpr:
		if kind, ok := castKinds[n.Tp.GetType()]; ok {
			return kind
		}
	case ast.ValueExpr:
		if _, ok := textOf(n); ok {
			return schema.Text
		}
	}
	return schema.Decimal
}

func textOf(n ast.Node) (text string, ok bool) {
	if value, isValue := n.(ast.ValueExpr); isValue {
		text, ok = value.GetValue().(string)
	}
	return text, ok
}

// textsOf returns the texts that a value is spelt out as, and whether it can be no other.
func textsOf(n ast.ExprNode) (texts []string, complete bool) {
	options := choices(n)
	for _, option := range options {
		if text, ok := textOf(option); ok {
			texts = append(texts, text)
		}
	}
	return texts, len(texts) > 0 && len(texts) == len(options)
}
