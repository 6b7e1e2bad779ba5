package plan

import (
	"slices"

	"askproxy/schema"
)

// settleJoins decides which joins must keep the rows that have nothing to join.
func (s *scope) settleJoins(n *Node) {
	if s.every == nil && (s.countsFew(n) || s.totalsSiblings(n)) {
		s.every = s.join.Tables[0]
	}
	s.firm = firmPart(n)
	tables := mentions(s.firm, s.join.Tables[:1:1])
	if firm, err := s.q.Schema.Join(tables, s.givenKeys(n)); err == nil {
		s.optional = slices.DeleteFunc(slices.Clone(s.join.Tables), func(t *schema.Table) bool { return slices.Contains(firm.Tables, t) })
	}
}

// firmPart is a plan without the conditions that a row may fail and still count: those of measures, and alternatives
// on different tables. "The percentage of customers with a late order" is of all customers, not of those with orders.
func firmPart(n *Node) *Node {
	firm := *n
	firm.Args = nil
	args := n.Args
	switch {
	case n.in(measure), n.taught() && spansTables(n.Word.formula):
		args = args[:1]
	case n.isQuery():
		args = slices.DeleteFunc(slices.Clone(args), func(c *Node) bool { return c.is("WHERE") || c.is("OR") })
		for _, options := range n.alternatives() {
			differs := func(c *Node) bool {
				return c.is("VIA") || c.Table != nil && !slices.Contains(mentions(options[0], nil)[:1], c.Table)
			}
			if len(options) == 1 || options[0].depth() > 0 || len(mentions(options[0], nil)) > 0 && !(&Node{Args: options}).holds(differs) {
				args = append(args, options...)
			}
		}
	}
	for _, arg := range args {
		firm.Args = append(firm.Args, firmPart(arg))
	}
	return &firm
}

// beyondSubject reports whether a plan mentions a table of which the query's subject can have many rows, or none.
func (s *scope) beyondSubject(n *Node) bool {
	return slices.ContainsFunc(mentions(n, nil), func(t *schema.Table) bool {
		return !slices.Contains(s.join.Determined(s.join.Tables[0]), t)
	})
}

// countsFew reports whether a query tests a count in a way that zero passes.
func (s *scope) countsFew(n *Node) bool {
	return slices.ContainsFunc(n.clauses("WHERE"), func(c *Node) bool {
		if len(c.Args) != 2 || !c.Args[0].untaught().is("COUNT") && !c.Args[0].untaught().is("COUNT_DISTINCT") || !s.beyondSubject(c.Args[0]) {
			return false
		}
		zero := c.Args[1].is("ZERO") || c.Args[1].Span != nil && slices.Contains([]string{"0", "zero"}, schema.Fold(s.q.Quote(*c.Args[1].Span)))
		return c.is("<") || c.is("<=") || c.is("=") && zero
	})
}

// totalsSiblings reports whether a query shows totals of two tables that only its subject relates. A customer with
// orders and no payments still belongs in "ordered and paid by customer".
func (s *scope) totalsSiblings(n *Node) bool {
	if slices.ContainsFunc(n.conditions(), s.beyondSubject) || n.clauses("SELECT")[0].depth() > 0 || n.depth() != 1 {
		return false
	}
	totalled := slices.Concat(subjects(n)...)
	return slices.ContainsFunc(totalled, func(a *schema.Table) bool {
		return slices.ContainsFunc(totalled, func(b *schema.Table) bool {
			related := slices.Contains(s.join.Determined(a), b) || slices.Contains(s.join.Determined(b), a)
			return !related && slices.Contains(s.join.Determined(a), s.join.Tables[0]) && slices.Contains(s.join.Determined(b), s.join.Tables[0])
		})
	})
}

// subjects returns the tables of each of a query's aggregates.
func subjects(n *Node) [][]*schema.Table {
	var all [][]*schema.Table
	n.walk(func(n *Node) bool {
		if n.in(aggregate) {
			all = append(all, mentions(n, nil))
		}
		return true
	})
	return all
}

// outer reports whether a joined table may have no row in a row of the join.
func (s *scope) outer(t *schema.Table) bool {
	return s.every != nil && t != s.every || slices.Contains(s.optional, t)
}

func joinWord(outer bool) string {
	if outer {
		return " LEFT JOIN "
	}
	return " JOIN "
}
