package plan

import (
	"slices"
	"strconv"

	"askproxy/schema"
	"askproxy/translate/link"
)

// results is what a SELECT shows, in what order, and how much of it.
type results struct {
	layer
	plain    []expr // the outputs that are not aggregated
	distinct bool
	regroup  bool   // DISTINCT must be a GROUP BY, because rows are sorted by something that is not shown
	order    []expr // with their directions
	present  []expr // conditions that keep NULL from being the lowest value
	limit    string
	per      []expr
}

func itemOf(t *schema.Table) link.Item { return link.Item{Table: t} }

// spread renders a value as the columns that show it.
func (s *scope) spread(n *Node, use purpose, grouped bool) []expr {
	if s.groups != nil && n.depth() == 0 && !n.constant() {
		var parts []expr
		s.belowGroups(func() expr { parts = s.spread(n, use, grouped); return expr{} })
		for i, part := range parts {
			parts[i] = s.groups.add(part)
		}
		return parts
	}
	if n.is("ALL") {
		return s.columns(n.Args[0].Table.Stored())
	}
	t, in := s.row(n)
	if t == nil {
		return []expr{s.value(n)}
	}
	columns := appendNew(slices.Clone(identity(t)), t.Label...)
	switch {
	case use == forMatching:
		columns = identity(t)
	case len(t.Label) == 0 && use == forPeople && !grouped:
		columns = slices.DeleteFunc(slices.Clone(t.Stored()), func(c *schema.Column) bool { return c.Kind == schema.Opaque })
		columns = appendNew(columns, identity(t)...)
	}
	parts := in.columns(columns)
	for i := range parts {
		parts[i].english = t.Name
		if n.is("VIA") {
			parts[i] = withRole(n, parts[i])
		}
		if i > 0 {
			parts[i].english = ""
		}
	}
	return parts
}

func (s *scope) results(n *Node, use purpose, grouped bool) *results {
	out := &results{layer: layer{shadowed: s.shadowed()}, distinct: n.has("DISTINCT")}
	outputs := n.clauses("SELECT")
	for _, output := range outputs {
		if s.groups != nil && output.depth() == 1 {
			s.fail("an aggregate stands beside an aggregate of aggregates")
		}
		for _, part := range s.spread(output, use, grouped) {
			if out.shows(part) && use == forPeople {
				continue
			}
			if out.append(part); output.depth() == 0 && !output.constant() {
				out.plain = append(out.plain, part)
			}
		}
	}
	rows := slices.ContainsFunc(outputs, func(n *Node) bool { return n.isTable() && len(n.Table.Primary) > 0 })
	if rows && !grouped && s.repeats(mentions(&Node{Args: outputs}, nil)...) {
		out.distinct = true
	}
	for _, key := range n.clauses("PER") {
		out.per = append(out.per, s.spread(key, forMatching, grouped)...)
	}
	s.sort(n, out, grouped, use == forPeople && rows && !out.distinct)
	if limit := n.clauses("LIMIT"); len(limit) > 0 {
		out.limit = s.count(limit[0])
	}
	if out.regroup && slices.ContainsFunc(outputs, func(n *Node) bool { return n.constant() || !matchable(n) }) {
		s.fail("these distinct rows cannot be sorted by what is not shown")
	}
	if len(out.per) > 0 && (len(out.order) == 0 || out.distinct && !grouped && out.regroup) {
		s.fail("PER needs an order of whole rows")
	}
	return out
}

func (r *results) shows(e expr) bool {
	return slices.ContainsFunc(r.outputs, func(o expr) bool { return o.sql == e.sql })
}

// sort renders the sort keys. With show, they become outputs too: a ranking of rows says what it ranks by.
func (s *scope) sort(n *Node, out *results, grouped, show bool) {
	for _, c := range n.Args {
		if !c.is("ASC") && !c.is("DESC") {
			continue
		}
		key, direction, extreme := s.value(c.Args[0]), "", "MIN("
		if c.is("DESC") {
			direction, extreme = " DESC", "MAX("
		}
		if c.Args[0].constant() || key.kind == schema.Opaque || key.window && n.has("PER") || s.groups != nil && c.depth() < 2 && !out.shows(key) {
			s.fail("rows cannot be sorted by %s", key.english)
		}
		if len(out.order) == 0 && n.has("LIMIT") && s.againstAge(key, c.is("DESC")) {
			s.fail("the question asks for the other end of %s", key.english)
		}
		loose := !key.aggregated && (!out.shows(key) || key.order != "")
		if show && !out.shows(key) && (key.aggregated || !grouped) && !c.Args[0].isTable() {
			key.english = ""
			out.append(key)
		}
		nullFirst := c.is("ASC") && n.has("LIMIT") && c.Args[0].holds(func(n *Node) bool { return n.Column != nil && n.Column.Nullable })
		if nullFirst && !grouped {
			out.present = append(out.present, expr{sql: key.sql + " IS NOT NULL"})
		}
		sql := key.sortsBy()
		switch {
		case loose && out.distinct && grouped:
			s.fail("distinct groups cannot be sorted by what is not shown")
		case key.aggregated && out.distinct && !out.shows(key):
			out.distinct = false
		case loose && (grouped || out.distinct):
			sql, out.regroup = extreme+sql+")", !grouped
		}
		if nullFirst && grouped && !out.distinct && !c.Args[0].is("COUNT") && !c.Args[0].is("COUNT_DISTINCT") {
			sql += " IS NULL, " + sql
		}
		out.order = append(out.order, expr{sql: sql + direction, english: fill(c.Word.english, s.value(c.Args[0]).english)})
	}
	if len(out.order) == 0 && grouped && !out.distinct && s.groups == nil && slices.ContainsFunc(out.plain, func(e expr) bool { return e.time }) {
		for _, key := range out.plain {
			if key.order != "" {
				key.sql = "MIN(" + key.order + ")"
			}
			out.order = append(out.order, expr{sql: key.sql})
		}
	}
}

func (s *scope) count(n *Node) string {
	if n.Span == nil {
		return n.Word.sql
	}
	m, ok := s.number(*n.Span)
	if rows, err := strconv.ParseUint(m.Value, 10, 63); !ok || m.Percent || err != nil || rows == 0 {
		s.fail("%q is not a number of rows", s.q.Quote(*n.Span))
	}
	return m.Value
}

// assemble puts the select list before the rest of a query, and the order and limit after it.
func (r *results) assemble(rest string) query {
	whole := query{sql: "SELECT ", outputs: r.outputs, limited: len(r.order) > 0 || r.limit != ""}
	if r.regroup {
		rest += clauseOf(" GROUP BY ", r.plain, ", ")
	} else if r.distinct {
		whole.sql += "DISTINCT "
	}
	if len(r.per) == 0 {
		whole.sql += r.list() + rest + clauseOf(" ORDER BY ", r.order, ", ")
		if r.limit != "" {
			whole.sql += " LIMIT " + r.limit
		}
		whole.single = r.limit == "1"
		return whole
	}
	ranked := &layer{alias: "ranked", outputs: slices.Clone(r.outputs), shadowed: r.shadowed}
	var shown, order []expr
	for _, output := range r.outputs {
		shown = append(shown, ranked.add(output))
	}
	for _, key := range r.per {
		order = append(order, ranked.add(key))
	}
	place := ranked.add(expr{sql: "RANK() OVER (PARTITION BY " + joinSQL(r.per, ", ") + " ORDER BY " + joinSQL(r.order, ", ") + ")", name: "place"})
	whole.sql += joinSQL(shown, ", ") + ranked.from(rest) + " WHERE " + place.sql + " <= " + r.limit
	if !r.distinct {
		whole.sql += clauseOf(" ORDER BY ", append(order, place), ", ")
	}
	return whole
}

// describe reads a SELECT out in English.
func (s *scope) describe(n *Node, out *results, conditions []expr) string {
	shown := slices.DeleteFunc(slices.Clone(out.outputs), func(e expr) bool { return !e.aggregated })
	var by []expr
	if len(shown) > 0 {
		by = slices.Clone(out.plain)
	} else {
		shown = out.outputs
	}
	if joinEnglish(shown, "") == "" {
		shown, by = out.outputs, nil
	}
	for _, key := range n.clauses("GROUP") {
		by = append(by, expr{english: joinEnglish(s.spread(key, forMatching, true), ", ")})
	}
	text := joinEnglish(shown, ", ")
	if n.has("DISTINCT") {
		text = "different " + text
	}
	add := func(lead, part string) {
		if part != "" {
			text += ", " + lead + part
		}
	}
	for _, from := range n.clauses("FROM") {
		add("with ", from.Table.Name)
	}
	for _, c := range n.Args {
		if c.is("ON") {
			add("matching ", c.Args[0].String()+" to "+c.Args[1].String())
		}
	}
	add("where ", joinEnglish(conditions, " and "))
	add("by ", joinEnglish(by, " and "))
	if s.every != nil {
		add("keeping every row of ", s.every.Name)
	}
	add("", joinEnglish(out.order, ", then "))
	add("first ", out.limit)
	if len(out.per) > 0 {
		text += " for each " + joinEnglish(out.per, " and ") + " (with ties)"
	}
	return text
}
