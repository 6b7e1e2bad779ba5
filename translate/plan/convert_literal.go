package plan

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"
	"github.com/pingcap/tidb/pkg/parser/mysql"
	"github.com/pingcap/tidb/pkg/parser/opcode"

	"askproxy/translate/link"
)

// literal is a constant of the SQL. It gets its span last, when the plan is known to need it.
type literal struct {
	text  string
	truth bool // written TRUE or FALSE
	span  link.Span
	bound bool // span is set already
}

func literalIn(e ast.ExprNode) (literal, bool) {
	switch e := unwrapped(e).(type) {
	case ast.ValueExpr:
		if e.GetValue() != nil {
			return literal{text: fmt.Sprint(e.GetValue()), truth: mysql.HasIsBooleanFlag(e.GetType().GetFlag())}, true
		}
	case *ast.UnaryOperationExpr:
		if l, ok := literalIn(e.V); ok && e.Op == opcode.Minus {
			return literal{text: "-" + l.text}, true
		}
	}
	return literal{}, false
}

// placeholder returns a node whose span holds the literal's number until bind replaces it. Equal literals give equal nodes.
func (c *converter) placeholder(l literal) *Node {
	c.literals = appendNew(c.literals, l)
	return &Node{Span: &link.Span{First: slices.Index(c.literals, l)}}
}

func (c *converter) literalOf(n *Node) literal {
	if n.Span == nil {
		panic(cannot("a plan needs a literal here"))
	}
	return c.literals[n.Span.First]
}

func (c *converter) isNumber(n *Node, value string) bool {
	return n.Span != nil && sameNumber(rational(c.literalOf(n).text), rational(value))
}

// rational is the value of a decimal literal, or nil.
func rational(text string) *big.Rat {
	if strings.Trim(text, "-0123456789.") != "" {
		return nil
	}
	value, _ := new(big.Rat).SetString(text)
	return value
}

func sameNumber(a, b *big.Rat) bool { return a != nil && b != nil && a.Cmp(b) == 0 }

// bind returns a copy of a plan in which literals are spans, and conditions are in the order of the question.
func (c *converter) bind(n *Node) *Node {
	if n.Word == overall {
		panic(cannot("no plan has this window function"))
	}
	n = c.asAsked(n)
	out := &Node{Word: n.Word, Item: n.Item}
	for _, arg := range n.Args {
		if arg.Span != nil {
			out.Args = append(out.Args, c.operand(c.literalOf(arg), n))
		} else {
			out.Args = append(out.Args, c.bind(arg))
		}
	}
	if out.is("BOTH") {
		inQuestionOrder(out.Args, firstSpan)
	}
	if first := slices.IndexFunc(out.Args, func(c *Node) bool { return c.is("WHERE") }); first >= 0 {
		all := out.alternatives()
		for _, options := range all {
			inQuestionOrder(options, firstSpan)
		}
		inQuestionOrder(all, func(options []*Node) int { return firstSpan(&Node{Args: options}) })
		copy(out.Args[first:], conjunction(all).clauses())
	}
	return out
}

// asAsked restates a bound on a count in the number that the question uses: "at least two" for COUNT(*) > 1.
func (c *converter) asAsked(n *Node) *Node {
	if !n.in(test) || len(n.Args) != 2 || n.Args[1].Span == nil || !n.Args[0].is("COUNT") && !n.Args[0].is("COUNT_DISTINCT") {
		return n
	}
	other, ordered := map[string]string{">": ">=", ">=": ">", "<": "<=", "<=": "<"}[n.Word.Name]
	bound := rational(c.literalOf(n.Args[1]).text)
	if !ordered || bound == nil || !bound.IsInt() || len(c.numbers(bound, false)) > 0 {
		return n
	}
	if bound.Add(bound, big.NewRat(choose[int64](n.is(">") || n.is("<="), 1, -1), 1)); len(c.numbers(bound, false)) == 0 {
		return n
	}
	return node(other, n.Args[0], c.placeholder(literal{text: bound.RatString()}))
}

// firstSpan is the word at which a plan's first span starts, or -1.
func firstSpan(n *Node) int {
	if n.Span != nil {
		return n.Span.First
	}
	for _, arg := range n.Args {
		if first := firstSpan(arg); first >= 0 {
			return first
		}
	}
	return -1
}

// inQuestionOrder sorts the entries that have a position among themselves, and leaves the others in their places.
func inQuestionOrder[T any](list []T, position func(T) int) {
	placed := slices.DeleteFunc(slices.Clone(list), func(entry T) bool { return position(entry) < 0 })
	slices.SortStableFunc(placed, func(a, b T) int { return cmp.Compare(position(a), position(b)) })
	for i := range list {
		if position(list[i]) >= 0 {
			list[i], placed = placed[0], placed[1:]
		}
	}
}
