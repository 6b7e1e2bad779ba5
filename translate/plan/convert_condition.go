package plan

import (
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"askproxy/schema"
)

// conjunction is conditions as a plan holds them: all the lists must hold, and one of each list.
type conjunction [][]*Node

func (all conjunction) clauses() []*Node {
	var clauses []*Node
	for _, options := range all {
		for i, option := range options {
			clauses = append(clauses, node(choose(i == 0, "WHERE", "OR"), option))
		}
	}
	return clauses
}

// both multiplies a conjunction out into alternatives.
func both(all conjunction) []*Node {
	if len(all) == 1 {
		return all[0]
	}
	var options []*Node
	for _, first := range all[0] {
		for _, rest := range both(all[1:]) {
			options = append(options, node("BOTH", first, rest))
		}
	}
	return options
}

func equals(a, b ast.ExprNode) ast.ExprNode {
	return &ast.BinaryOperationExpr{Op: opcode.EQ, L: a, R: b}
}

func (d *draft) conditions(tests []ast.ExprNode) conjunction {
	var all conjunction
	for len(tests) > 0 {
		if n, rest := d.sharedPeriod(tests); n != nil {
			all, tests = append(all, []*Node{n}), rest
			continue
		}
		all, tests = append(all, d.condition(tests[0], false)...), tests[1:]
	}
	return all
}

// connected converts conditions of which all must hold, or else one. Negating them turns the one into the other.
func (d *draft) connected(and, negated bool, parts ...ast.ExprNode) conjunction {
	var all conjunction
	var options []*Node
	for _, part := range parts {
		converted := d.condition(part, negated)
		all, options = append(all, converted...), append(options, both(converted)...)
	}
	return choose(and != negated, all, conjunction{options})
}

func (d *draft) condition(e ast.ExprNode, negated bool) conjunction {
	switch e := unwrapped(e).(type) {
	case *ast.UnaryOperationExpr:
		if e.Op == opcode.Not || e.Op == opcode.Not2 {
			return d.condition(e.V, !negated)
		}
	case *ast.BinaryOperationExpr:
		if e.Op == opcode.LogicAnd && !negated {
			return d.conditions(conjuncts(e))
		}
		if e.Op == opcode.LogicAnd || e.Op == opcode.LogicOr {
			return d.connected(e.Op == opcode.LogicAnd, negated, e.L, e.R)
		}
	case *ast.PatternInExpr:
		if e.Sel == nil {
			var parts []ast.ExprNode
			for _, item := range e.List {
				parts = append(parts, equals(e.Expr, item))
			}
			return d.connected(false, negated != e.Not, parts...)
		}
	case *ast.BetweenExpr:
		if negated != e.Not {
			below := &ast.BinaryOperationExpr{Op: opcode.LT, L: e.Expr, R: e.Left}
			return d.connected(false, false, below, &ast.BinaryOperationExpr{Op: opcode.GT, L: e.Expr, R: e.Right})
		}
	}
	return conjunction{{d.test(unwrapped(e), negated)}}
}

func (d *draft) test(e ast.ExprNode, negated bool) *Node {
	if n := d.period(e, negated); n != nil {
		return n
	}
	switch e := e.(type) {
	case *ast.BinaryOperationExpr:
		if w := called(e.Op.String()); w != nil && w.class == test {
			return d.comparison(choose(negated, opposites[w.Name], w.Name), d.value(caseless(e.L)), d.value(caseless(e.R)))
		}
	case *ast.BetweenExpr:
		return node("BETWEEN", d.value(e.Expr), d.value(e.Left), d.value(e.Right))
	case *ast.PatternLikeOrIlikeExpr:
		return d.like(d.value(caseless(e.Expr)), d.literalOf(d.value(caseless(e.Pattern))).text, negated != e.Not)
	case *ast.IsNullExpr:
		return node(choose(negated != e.Not, "NOT_NULL", "NULL"), d.value(e.Expr))
	case *ast.IsTruthExpr:
		return node(choose(negated != e.Not == (e.True == 0), "TRUE", "FALSE"), d.value(e.Expr))
	case *ast.ColumnNameExpr:
		return node(choose(negated, "FALSE", "TRUE"), d.value(e))
	case *ast.ExistsSubqueryExpr:
		if sub, ok := e.Sel.(*ast.SubqueryExpr); ok {
			return d.exists(sub, negated != e.Not)
		}
	case *ast.PatternInExpr:
		if sub, ok := e.Sel.(*ast.SubqueryExpr); ok {
			return d.among(d.value(e.Expr), sub.Query, negated != e.Not)
		}
	}
	panic(cannot("no plan has a condition like %T", e))
}

var (
	opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
	mirrored  = map[string]string{"=": "=", "<>": "<>", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
)

// caseless drops LOWER and UPPER, since a span finds its value in any letter case.
func caseless(e ast.ExprNode) ast.ExprNode {
	if name, args := function(e); (name == ast.Lower || name == ast.Upper) && len(args) == 1 {
		return args[0]
	}
	return e
}

func (d *draft) comparison(operator string, a, b *Node) *Node {
	if a.Span != nil || a.is("TODAY") || a.is("SUB") && !b.constant() {
		operator, a, b = mirrored[operator], b, a
	}
	if c := a.Column; c != nil && b.Span != nil && (operator == "=" || operator == "<>") {
		l := d.literalOf(b)
		states := choose(c.Yes == "", []string{"0", "1", "false", "true"}, []string{schema.Fold(c.No), schema.Fold(c.Yes)})
		if i := slices.Index(states, schema.Fold(l.text)); i >= 0 && (c.Kind == schema.Flag || l.truth && c.Kind == schema.Integer) {
			return node(choose(i%2 == 1 == (operator == "="), "TRUE", "FALSE"), a)
		}
	}
	return node(operator, a, b)
}

func (d *draft) like(subject *Node, pattern string, negated bool) *Node {
	text := strings.Trim(pattern, "%")
	if strings.ContainsAny(text, `%\`) || text == "" {
		panic(cannot("no plan has a pattern like %q", pattern))
	}
	operand := d.placeholder(literal{text: text})
	if text == pattern {
		return d.comparison(choose(negated, "<>", "="), subject, operand)
	}
	for _, w := range Words {
		if w.pattern != "" && fill(w.pattern, text) == pattern && strings.HasPrefix(w.Name, "NOT_") == negated {
			return node(w.Name, subject, operand)
		}
	}
	panic(cannot("no plan has a pattern like %q", pattern))
}

func (d *draft) among(subject *Node, rows ast.Node, negated bool) *Node {
	if !negated {
		return node("IN", subject, d.query(rows, d))
	}
	if n := d.childless(subject, rows); n != nil {
		return n
	}
	return node("NOT_IN", subject, d.query(rows, d))
}
