package plan

import (
	"slices"
	"strings"

	"askproxy/schema"
)

// selection renders one SELECT, leaving aside any set operation that follows it.
func (r *renderer) selection(n *Node, use purpose) query {
	s := r.open(n)
	if s == nil {
		return query{}
	}
	depth := n.depth()
	grouped := depth > 0 || n.has("GROUP")
	byRows, byGroups := s.split(n)
	where := s.allConditions(byRows)
	s.arrange(n, use, grouped)

	var keys, having, outerHaving []expr
	for _, key := range s.keyNodes(n, grouped) {
		keys = append(keys, s.spread(key, use, true)...)
	}
	for _, c := range byGroups {
		if c.depth() == 1 {
			having = append(having, s.condition(c))
		}
	}
	if depth > 1 {
		s.groups = &layer{alias: "groups", shadowed: s.shadowed()}
		outerHaving = s.allConditions(slices.DeleteFunc(byGroups, func(c *Node) bool { return c.depth() == 1 }))
	}
	out := s.results(n, use, grouped)
	if slices.ContainsFunc(slices.Concat(having, outerHaving), func(e expr) bool { return e.window }) {
		s.fail("a condition cannot compare across groups")
	}

	rest := ""
	if !s.apart {
		rest = s.from() + clauseOf(" WHERE ", append(where, out.present...), " AND ")
	}
	if s.rows != nil {
		rest = s.rows.from(rest)
	}
	rest += clauseOf(" GROUP BY ", keys, ", ") + clauseOf(" HAVING ", having, " AND ")
	if s.groups != nil {
		if !n.has("GROUP") || len(s.groups.outputs) == 0 {
			s.fail("an aggregate of aggregates needs GROUP")
		}
		rest = s.groups.from(rest) + clauseOf(" GROUP BY ", out.plain, ", ") + clauseOf(" HAVING ", outerHaving, " AND ")
	}
	whole := out.assemble(rest)
	whole.single = whole.single || grouped && len(out.plain) == 0 && (len(keys) == 0 || s.groups != nil)
	conditions := slices.Concat(where, s.allConditions(s.filters), having, outerHaving)
	whole.english = s.describe(n, out, conditions)
	whole.meaning = meaning(whole.sql, out.list(), out.outputs, where)
	return whole
}

// open finds the tables of a SELECT and joins them.
func (r *renderer) open(n *Node) *scope {
	s := &scope{renderer: r}
	tables := mentions(n, nil)
	if every := n.clauses("EVERY"); len(every) > 0 {
		s.every, tables = every[0].Table, appendNew([]*schema.Table{every[0].Table}, tables...)
	}
	plain := slices.ContainsFunc(n.clauses("SELECT"), func(o *Node) bool { return len(plainParts(o)) > 0 })
	bare := !plain && len(n.Args) == len(n.clauses("SELECT"))+1 && n.depth() < 2
	if s.apart = bare && (len(tables) == 0 || separateTotals(n)); s.apart {
		s.qualify = true
		return s
	}
	if len(tables) == 0 {
		r.fail("a query needs a table")
		return nil
	}
	s.join = r.connect(tables, r.givenKeys(n))
	s.settleJoins(n)
	s.qualify = len(s.join.Tables) > 1 || n.holds(func(n *Node) bool { return n.is("VIA") || n.is("SOME") || n.is("NO") || n.taught() })
	return s
}

// separateTotals reports whether a query's aggregates are over different tables, which a join would cut to the rows
// that they have in common.
func separateTotals(n *Node) bool {
	all := subjects(n)
	return slices.ContainsFunc(all, func(tables []*schema.Table) bool { return !slices.Equal(tables, all[0]) })
}

// split sorts conditions into those on rows and those on groups. Under EVERY, a condition on an outer-joined table
// would drop the rows that are to be kept, so it filters the aggregates instead.
func (s *scope) split(n *Node) (byRows, byGroups []*Node) {
	for _, c := range n.conditions() {
		optional := s.every != nil && n.depth() > 0 && !c.is("NULL") && s.beyondSubject(c)
		switch {
		case c.depth() > 0:
			byGroups = append(byGroups, c)
		case optional:
			s.filters = append(s.filters, c)
		default:
			byRows = append(byRows, c)
		}
	}
	return byRows, byGroups
}

// arrange settles what the groups are, and whether the joins repeat rows that an aggregate must take once.
func (s *scope) arrange(n *Node, use purpose, grouped bool) {
	for _, key := range s.keyNodes(n, grouped) {
		if !matchable(key) {
			s.fail("rows cannot be grouped by %s", s.value(key).english)
		}
		s.keys = append(s.keys, s.spread(key, use, true)...)
		if key.isTable() || key.Column != nil && key.Column.Identifies() {
			s.fixed = appendNew(s.fixed, key.Table)
		}
	}
	if !s.apart && n.holds(func(n *Node) bool { return s.inflated(n) != nil }) {
		s.rows = &layer{alias: "joined"}
	}
}

// matchable reports whether the servers see that an output is the same as a group key. They do not for one with a
// subquery, nor does MariaDB for one that mixes a view's column with a table's.
func matchable(key *Node) bool {
	tables := mentions(key, nil)
	mixed := len(tables) > 1 && slices.ContainsFunc(tables, func(t *schema.Table) bool { return t.View })
	return !mixed && !key.holds(func(n *Node) bool { return n.is("SUB") || n.taught() && n.Word.formula.Subquery })
}

// keyNodes returns what a query is grouped by: GROUP, PER, and whatever is shown or tested beside an aggregate.
func (s *scope) keyNodes(n *Node, grouped bool) []*Node {
	if !grouped {
		return nil
	}
	var keys []*Node
	for _, c := range n.Args {
		if c.is("SELECT") || c.is("GROUP") || c.is("PER") || (c.is("WHERE") || c.is("OR") || c.is("ASC") || c.is("DESC")) && c.depth() > 0 {
			keys = append(keys, plainParts(c.Args[0])...)
		}
	}
	for _, t := range namedRows(n) {
		keys = append(keys, &Node{Item: itemOf(t)})
	}
	return keys
}

// namedRows returns the tables whose whole name is shown beside an aggregate of other tables. Two customers of one
// name are still two groups, unless names repeat so much that they are categories.
func namedRows(n *Node) []*schema.Table {
	var shown []*schema.Column
	for _, output := range n.clauses("SELECT") {
		shown = append(shown, output.Column)
	}
	return slices.DeleteFunc(mentions(n, nil), func(t *schema.Table) bool {
		counted := n.holds(func(n *Node) bool { return n.in(aggregate) && slices.Equal(mentions(n, nil), []*schema.Table{t}) })
		hidden := slices.ContainsFunc(t.Label, func(c *schema.Column) bool { return !slices.Contains(shown, c) })
		category := len(t.Label) == 1 && t.Label[0].Complete && int64(2*len(t.Label[0].Values)) <= t.Rows
		return counted || hidden || category || len(t.Label) == 0 || len(t.Primary) == 0 || n.has("GROUP")
	})
}

// plainParts returns the largest parts of a value that are neither aggregated nor constant.
func plainParts(n *Node) []*Node {
	var parts []*Node
	n.walk(func(n *Node) bool {
		plain := n.depth() == 0 && !n.in(test) && !n.in(predicate)
		if plain && !n.constant() {
			parts = append(parts, n)
		}
		return !plain && !n.in(aggregate) && !n.in(measure) && !n.is("SOME") && !n.is("NO")
	})
	return parts
}

func (s *scope) shadowed() *schema.Table {
	if s.qualify {
		return nil
	}
	return s.join.Tables[0]
}

func clauseOf(keyword string, parts []expr, separator string) string {
	var sql []string
	for _, part := range parts {
		sql = appendNew(sql, part.sql)
	}
	if len(sql) == 0 {
		return ""
	}
	return keyword + strings.Join(sql, separator)
}

// meaning is a query with its outputs and conditions in a fixed order.
func meaning(sql, list string, outputs, where []expr) string {
	sorted := func(exprs []expr) string {
		return joinSQL(slices.SortedFunc(slices.Values(exprs), func(a, b expr) int { return strings.Compare(a.sql, b.sql) }), ", ")
	}
	sql = strings.Replace(sql, list, sorted(outputs), 1)
	return strings.Replace(sql, joinSQL(where, " AND "), sorted(where), 1)
}
