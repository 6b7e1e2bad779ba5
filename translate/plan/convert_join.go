package plan

import (
	"slices"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/schema"
)

// findRoles marks the further uses of a table, and what they lead to, with the key that reaches them. It returns the
// edges that remain.
func (d *draft) findRoles(edges []edge) []edge {
	twice := func(s *source) bool {
		return slices.ContainsFunc(d.sources, func(other *source) bool { return other != s && other.table == s.table })
	}
	for i := 0; i < len(edges); i++ {
		child, parent := edges[i][0], edges[i][1]
		key := d.q.Schema.KeyBetween(child.column, parent.column)
		if !slices.Contains(key.From, child.column) {
			child, parent = parent, child
		}
		switch {
		case parent.via != nil || child.column == parent.column:
			continue
		case child.via != nil && child.table != parent.table && d.onlyKey(key):
			parent.via = child.via
		case child.via == nil && twice(parent.source) && (d.q.Schema.KeyFrom(child.column) == key || parent.column.Identifies()):
			parent.via = child.column
		default:
			continue
		}
		edges, i = slices.Delete(edges, i, i+1), -1
	}
	return edges
}

// checkRoles refuses a plan that would lose the join to a further use of a table, or reach it from the wrong row.
func (d *draft) checkRoles(query *Node) {
	for _, s := range d.sources {
		if s.via == nil {
			continue
		}
		used := query.holds(func(n *Node) bool { return n.is("VIA") && n.Args[0].Column == s.via })
		if !used || !slices.Contains(d.join.Tables, s.via.Table) {
			panic(cannot("no plan uses %s twice in this way", s.table.Name))
		}
	}
}

// onlyKey reports whether a key is the schema's one key between its tables.
func (d *draft) onlyKey(key *schema.Key) bool {
	return slices.Equal(d.keysLike(key), []*schema.Key{key})
}

func (d *draft) keysLike(key *schema.Key) []*schema.Key {
	return slices.DeleteFunc(slices.Clone(d.q.Schema.KeysOf(key.Child())), func(other *schema.Key) bool {
		return other.Other(key.Child()) != key.Parent()
	})
}

// connect makes a join of the edges. One that closes a cycle is a condition, and tables without any are joined by
// their keys.
func (d *draft) connect(edges []edge, tests []ast.ExprNode) {
	var tables []*schema.Table
	for _, s := range d.sources {
		if s.via == nil && slices.Contains(tables, s.table) {
			panic(cannot("no plan uses %s twice in this way", s.table.Name))
		}
		if s.via == nil {
			tables = append(tables, s.table)
		}
	}
	var keys []*schema.Key
	for _, e := range edges {
		key := d.q.Schema.KeyBetween(e[0].column, e[1].column)
		switch {
		case e[0].via != nil || e[1].via != nil:
			panic(cannot("no plan joins a table to a further use of another"))
		case !slices.Contains(reach(keys, key.Child()), key.Parent()):
			keys = append(keys, key)
		case !slices.Contains(equated(keys, e[0].column), e[1].column):
			d.where = append(d.where, []*Node{node("=", e[0].node(), e[1].node())})
		}
	}
	if len(keys) < len(tables)-1 && slices.ContainsFunc(tests, func(test ast.ExprNode) bool { return len(d.referred(test)) > 1 }) {
		panic(cannot("no plan joins on anything but equal columns"))
	}
	var err error
	if d.join, err = d.q.Schema.Join(tables, keys); err != nil {
		panic(unsayable{err})
	}
}

// reach returns the tables that keys connect to t.
func reach(keys []*schema.Key, t *schema.Table) []*schema.Table {
	found := []*schema.Table{t}
	for i := 0; i < len(found); i++ {
		for _, key := range keys {
			if key.Child() == found[i] || key.Parent() == found[i] {
				found = appendNew(found, key.Other(found[i]))
			}
		}
	}
	return found
}

// equated returns the columns that keys make equal to c, which comes first.
func equated(keys []*schema.Key, c *schema.Column) []*schema.Column {
	found := []*schema.Column{c}
	for i := 0; i < len(found); i++ {
		for _, key := range keys {
			for j := range key.From {
				if key.From[j] == found[i] || key.To[j] == found[i] {
					found = appendNew(found, key.From[j], key.To[j])
				}
			}
		}
	}
	return found
}

// joinClauses returns the fewest FROM and ON clauses with which the mentioned tables are joined as wanted.
func (d *draft) joinClauses(mentioned []*schema.Table, want schema.Join) []*Node {
	var needed, optional []*Node
	for _, key := range slices.Backward(want.Keys) {
		if on := node("ON", columnNode(key.From[0]), columnNode(key.To[0])); len(d.keysLike(key)) > 1 {
			needed = append(needed, on)
		} else {
			optional = append(optional, on)
		}
	}
	slices.Reverse(needed)
	for _, t := range want.Tables {
		if !slices.Contains(mentioned, t) {
			optional = append(optional, node("FROM", tableNode(t)))
		}
	}
	if len(want.Tables) == 0 {
		return nil
	}
	suffice := func(clauses []*Node) bool {
		tables, given := slices.Clone(mentioned), []*schema.Key{}
		for _, c := range slices.Concat(needed, clauses) {
			if tables = mentions(c, tables); c.is("ON") {
				given = append(given, d.q.Schema.KeyBetween(c.Args[0].Column, c.Args[1].Column))
			}
		}
		got, err := d.q.Schema.Join(tables, given)
		return err == nil && sameRows(got, want)
	}
	for _, clause := range slices.Clone(optional) {
		if fewer := slices.DeleteFunc(slices.Clone(optional), func(c *Node) bool { return c == clause }); suffice(fewer) {
			optional = fewer
		}
	}
	if !suffice(optional) {
		panic(cannot("no plan joins these tables in this way"))
	}
	return append(needed, optional...)
}

// sameRows reports whether a join pairs the same rows as the wanted one. Two columns that refer to one parent may
// meet through that parent.
func sameRows(got, want schema.Join) bool {
	if slices.ContainsFunc(want.Tables, func(t *schema.Table) bool { return !slices.Contains(got.Tables, t) }) {
		return false
	}
	for _, key := range want.Keys {
		if !slices.Contains(equated(got.Keys, key.From[0]), key.To[0]) {
			return false
		}
	}
	for _, key := range got.Keys {
		wanted := equated(want.Keys, key.From[0])
		if !slices.Contains(wanted, key.To[0]) && (len(wanted) == 1 || slices.Contains(want.Tables, key.Parent())) {
			return false
		}
	}
	return true
}

// withoutIdleParents leaves out of a join the unmentioned tables that every row is sure to have one row of.
func withoutIdleParents(join schema.Join, mentioned []*schema.Table) schema.Join {
	for i, key := range join.Keys {
		parent, others := key.Parent(), slices.Concat(join.Keys[:i], join.Keys[i+1:])
		sure := !key.Inferred && !slices.ContainsFunc(key.From, func(c *schema.Column) bool { return c.Nullable })
		if sure && !slices.Contains(mentioned, parent) && len(reach(others, parent)) == 1 {
			tables := slices.DeleteFunc(slices.Clone(join.Tables), func(t *schema.Table) bool { return t == parent })
			return withoutIdleParents(schema.Join{Tables: tables, Keys: others}, mentioned)
		}
	}
	return join
}
