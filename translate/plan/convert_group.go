package plan

import (
	"slices"

	"askproxy/schema"
)

// plain returns what the outputs show that is not aggregated.
func (d *draft) plain() []*Node {
	var parts []*Node
	for _, f := range d.fields {
		parts = append(parts, plainParts(f.value)...)
	}
	return parts
}

// group returns the query with only those GROUP clauses that the renderer does not imply.
func (d *draft) group() *Node {
	known := slices.Concat(d.plain(), d.per)
	hidden := slices.DeleteFunc(slices.Clone(d.keys), func(key *Node) bool { return d.follows(key, known) })
	if len(d.keys) > 0 && len(hidden) == 0 {
		d.groupsAsDistinct()
	}
	n := d.spelt()
	for i := len(hidden) - 1; i >= 0; i-- {
		if d.follows(hidden[i], slices.Concat(hidden[:i], hidden[i+1:])) {
			hidden = slices.Delete(hidden, i, i+1)
		}
	}
	var keys []*Node
	for _, key := range hidden {
		if t := d.identified(key); t != nil {
			key = tableNode(t)
		}
		keys = append(keys, key)
	}
	named := namedRows(n)
	if n.depth() != 1 || slices.ContainsFunc(keys, func(key *Node) bool { return !key.isTable() || !slices.Contains(named, key.Table) }) {
		for _, key := range keys {
			n.add("GROUP", key)
		}
	}
	return n
}

// groupsAsDistinct converts grouping by the outputs that serves only to drop repeats. Rows that are sorted by what
// they do not show must be written so in SQL, and the question tells them from a ranking of groups.
func (d *draft) groupsAsDistinct() {
	plain := *d
	plain.order = nil
	for _, c := range d.order {
		extreme := c.is("ASC") && c.Args[0].is("MIN") || c.is("DESC") && c.Args[0].is("MAX")
		if extreme && d.says("distinct", "different", "unique") {
			c = node(c.Word.Name, c.Args[0].Args[0])
		}
		plain.order = append(plain.order, c)
	}
	if !plain.aggregated() {
		d.order, d.distinct = plain.order, true
	}
}

func (c *converter) says(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		_, found := c.q.Find(word)
		return found
	})
}

// identified returns the joined table whose primary key a value is, or equals. It is nil if there is none.
func (d *draft) identified(n *Node) *schema.Table {
	if n.Column == nil {
		return nil
	}
	var found *schema.Table
	for _, c := range equated(d.join.Keys, n.Column) {
		refers := slices.ContainsFunc(d.join.Keys, func(key *schema.Key) bool { return slices.Contains(key.From, c) })
		if slices.Equal(c.Table.Primary, []*schema.Column{c}) && (found == nil || !refers) {
			found = c.Table
		}
	}
	return found
}

// follows reports whether rows that agree on the known values agree on a key.
func (d *draft) follows(key *Node, known []*Node) bool {
	var fixed []*schema.Table
	for _, n := range known {
		if n.equal(key) {
			return true
		}
		if n.is("ALL") {
			fixed = append(fixed, d.join.Determined(n.Args[0].Table)...)
		}
		if n.Column == nil {
			continue
		}
		for _, c := range equated(d.join.Keys, n.Column) {
			if c == key.Column {
				return true
			}
			if c.Identifies() {
				fixed = append(fixed, d.join.Determined(c.Table)...)
			}
		}
	}
	return !slices.ContainsFunc(mentions(key, nil), func(t *schema.Table) bool { return !slices.Contains(fixed, t) })
}
