package schema

import (
	"cmp"
	"slices"
)

// build makes the schema that a layout and its samples describe.
func build(database string, all layout, samples map[string]*sample) *Schema {
	unfinished := &Schema{}
	for _, t := range all {
		unfinished.Tables = append(unfinished.Tables, t.table(samples[t.name]))
	}
	var keys []*Key
	for i, t := range all {
		child, first := unfinished.Tables[i], len(keys)
		for _, parts := range byKey(t.references) {
			key := &Key{From: columnsOf(child, parts, func(p keyPart) string { return p.column })}
			if parent := unfinished.Table(parts[0].parent); parent != nil {
				key.To = columnsOf(parent, parts, func(p keyPart) string { return p.parentColumn })
			}
			twin := func(k *Key) bool { return slices.Equal(k.From, key.From) && slices.Equal(k.To, key.To) }
			if key.From != nil && key.To != nil && !slices.ContainsFunc(keys[first:], twin) {
				keys = append(keys, key)
			}
		}
		// In the order of their columns: the names of constraints are arbitrary.
		slices.SortStableFunc(keys[first:], func(a, b *Key) int {
			return cmp.Compare(slices.Index(child.Columns, a.From[0]), slices.Index(child.Columns, b.From[0]))
		})
	}
	return New(database, unfinished.Tables, keys)
}

func (t *tableLayout) table(read *sample) *Table {
	if read == nil {
		read = &sample{}
	}
	table := &Table{Name: t.name, Comment: t.comment, View: t.view, MayWrite: t.mayWrite, Rows: max(t.rows, int64(read.rows))}
	table.newestFirst = t.newestFirst()
	if read.whole {
		table.Rows = int64(read.rows)
	}
	for _, c := range t.columns {
		table.Columns = append(table.Columns, c.column(read.columns[c.name]))
	}
	for _, parts := range byKey(t.indexes) {
		if first := table.Column(parts[0].column); first != nil {
			first.Indexed = true
			first.Unique = first.Unique || parts[0].unique && len(parts) == 1
		}
		columns := columnsOf(table, parts, func(p keyPart) string { return p.column })
		identifies := parts[0].unique && !slices.ContainsFunc(columns, func(c *Column) bool { return c.Nullable })
		if columns != nil && identifies && (parts[0].key == "PRIMARY" || table.Primary == nil) {
			table.Primary = columns
		}
	}
	return table
}

// byKey splits parts, which are in order, into their keys.
func byKey(parts []keyPart) [][]keyPart {
	var keys [][]keyPart
	for i, part := range parts {
		if i == 0 || part.key != parts[i-1].key {
			keys = append(keys, nil)
		}
		keys[len(keys)-1] = append(keys[len(keys)-1], part)
	}
	return keys
}

// columnsOf returns nil if the caller cannot see every part.
func columnsOf(t *Table, parts []keyPart, name func(keyPart) string) []*Column {
	columns := make([]*Column, len(parts))
	for i, part := range parts {
		if columns[i] = t.Column(name(part)); columns[i] == nil {
			return nil
		}
	}
	return columns
}
