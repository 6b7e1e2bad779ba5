package plan

import (
	"slices"
	"strings"

	"askproxy/schema"
)

// alternatives returns a query's conditions: all the lists must hold, and one of each list.
func (n *Node) alternatives() [][]*Node {
	var all [][]*Node
	for _, c := range n.Args {
		switch {
		case c.is("WHERE"):
			all = append(all, []*Node{c.Args[0]})
		case c.is("OR"):
			all[len(all)-1] = append(all[len(all)-1], c.Args[0])
		}
	}
	return all
}

// either is a condition that holds where one of its arguments does. It is no word of the language.
var either = &Word{Name: "either", class: predicate}

func (n *Node) conditions() []*Node {
	var conditions []*Node
	for _, options := range n.alternatives() {
		if len(options) > 1 {
			options = []*Node{{Word: either, Args: options}}
		}
		conditions = append(conditions, options[0])
	}
	return conditions
}

func (s *scope) condition(n *Node) expr {
	switch {
	case n.taught():
		return s.formula(n)
	case n.Word == either:
		return combine("OR", s.allConditions(n.Args)...)
	case n.is("BOTH"):
		return combine("AND", s.allConditions(n.Args)...)
	case n.in(predicate):
		return s.related(n)
	case n.Args[0].is("LIST"):
		return s.fail("a list can be shown, but not tested")
	case n.is("BETWEEN"):
		return combine("AND", s.allConditions([]*Node{node(">=", n.Args[0], n.Args[1]), node("<=", n.Args[0], n.Args[2])})...)
	case n.constant() && !n.Args[0].is("SUB"):
		return s.fail("a condition needs a column")
	case len(n.Args) == 1:
		return s.state(n)
	case n.Args[1].Span != nil:
		return s.againstSpan(n.Word, n.Args[0], *n.Args[1].Span)
	case n.Args[1].isQuery():
		return s.among(n.Word, n.Args[0], n.Args[1])
	case n.Args[1].is("SUB"):
		return s.againstQuery(n)
	case n.Args[0].equal(n.Args[1]):
		return s.fail("a value is compared with itself")
	}
	args := s.operands(n.Args...)
	if args[0].kind.IsDate() != args[1].kind.IsDate() && args[0].kind != schema.Text && args[1].kind != schema.Text {
		return s.fail("%s cannot be compared with %s", args[0].english, args[1].english)
	}
	// Ten o'clock on the due date is not after it. Where the start of the day gives the same answer, an index can serve.
	switch {
	case args[0].kind == schema.DateTime && args[1].kind == schema.Date && !n.is("<") && !n.is(">="):
		args[0].sql = "DATE(" + args[0].sql + ")"
	case args[0].kind == schema.Date && args[1].kind == schema.DateTime && !n.is(">") && !n.is("<="):
		args[1].sql = "DATE(" + args[1].sql + ")"
	}
	return apply(n.Word, args...)
}

func (s *scope) allConditions(nodes []*Node) []expr {
	exprs := make([]expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = s.condition(n)
		if exprs[i].aggregated != exprs[0].aggregated {
			s.fail("one condition mixes rows and groups")
		}
	}
	return exprs
}

func combine(operator string, parts ...expr) expr {
	if len(parts) == 1 {
		return parts[0]
	}
	return expr{
		sql:        "(" + joinSQL(parts, " "+operator+" ") + ")",
		english:    "(" + joinEnglish(parts, " "+strings.ToLower(operator)+" ") + ")",
		name:       joinBy(parts, "_", func(e expr) string { return e.name }),
		aggregated: parts[0].aggregated,
		window:     slices.ContainsFunc(parts, func(e expr) bool { return e.window }),
	}
}

// state renders NULL, NOT_NULL, TRUE and FALSE.
func (s *scope) state(n *Node) expr {
	if t, _ := s.row(n.Args[0]); t != nil {
		return s.fail("a row of %s cannot be %s", t.Name, n.Word.Name)
	}
	subject := s.value(n.Args[0])
	if c := subject.column; n.is("NULL") && n.Args[0].Column != nil && s.every == nil && s.outer(c.Table) && s.beyondSubject(n) {
		// A customer without orders has no unshipped order.
		e := apply(n.Word, subject)
		e.sql = "(" + e.sql + " AND " + s.presence(c.Table, "").sql + " IS NOT NULL)"
		return e
	}
	if n.is("NULL") || n.is("NOT_NULL") {
		return apply(n.Word, subject)
	}
	return s.flag(n.Word, subject)
}

func (s *scope) flag(w *Word, subject expr) expr {
	e, c := apply(w, subject), subject.column
	switch {
	case c != nil && c.Yes != "" && w.Name == "TRUE":
		e.sql = subject.sql + " = " + schema.Literal(c.Yes, s.sqlMode)
	case c != nil && c.Yes != "":
		e.sql = subject.sql + " = " + schema.Literal(c.No, s.sqlMode)
	case subject.kind != schema.Flag && subject.kind != schema.Integer && subject.kind != schema.Decimal:
		return s.fail("%s is not a flag", subject.english)
	}
	return e
}

// key renders a value to be matched with a query's. A row is matched by its key.
func (s *scope) key(n *Node) expr {
	t, in := s.row(n)
	switch {
	case t == nil:
		return s.value(n)
	case len(identity(t)) > 1:
		return s.fail("a row of %s has no single key", t.Name)
	}
	return in.column(identity(t)[0])
}

func (s *scope) among(w *Word, subject, n *Node) expr {
	sub := s.query(n, forMatching)
	if len(sub.outputs) != 1 {
		return s.fail("a subquery must have one output")
	}
	// The servers refuse LIMIT under IN, and one NULL would make NOT IN false for every row.
	output := sub.outputs[0]
	nulls := w.Name == "NOT_IN" && (output.column == nil || output.column.Nullable || n.has("EVERY"))
	if name := schema.Quote(output.name); sub.limited || nulls {
		sub.sql = "SELECT " + name + " FROM (" + sub.sql + ") AS `found` WHERE " + name + " IS NOT NULL"
	}
	return apply(w, s.key(subject), expr{sql: "(" + sub.sql + ")", english: "(" + sub.english + ")"})
}

func (s *scope) againstQuery(n *Node) expr {
	subject, sub := n.Args[0], n.Args[1].Args[0]
	plain := !sub.has("LIMIT") && (sub.has("GROUP") || sub.clauses("SELECT")[0].depth() == 0)
	switch {
	case plain && n.is("="):
		return s.among(byName["IN"], subject, sub)
	case plain && n.is("<>"):
		return s.among(byName["NOT_IN"], subject, sub)
	case n.is("<"), n.is("<="):
		return apply(n.Word, s.key(subject), s.oneValue(sub, "MIN"))
	}
	return apply(n.Word, s.key(subject), s.oneValue(sub, "MAX"))
}
