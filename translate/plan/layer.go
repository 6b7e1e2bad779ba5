package plan

import (
	"slices"
	"strconv"
	"strings"

	"askproxy/schema"
)

// layer is a select list with unique names.
type layer struct {
	alias   string // of the derived table that it becomes, if any
	outputs []expr
	// shadowed is a table whose columns are used unqualified, which an alias of the same name would hide.
	shadowed *schema.Table
}

// add appends a value to the list, unless it is there, and returns it as the query around the layer refers to it.
func (l *layer) add(e expr) expr {
	i := slices.IndexFunc(l.outputs, func(o expr) bool { return o.sql == e.sql })
	if i < 0 {
		i = len(l.outputs)
		l.append(e)
	}
	e.sql = schema.Quote(l.alias) + "." + schema.Quote(l.outputs[i].name)
	e.order, e.aggregated, e.window = "", false, false
	return e
}

func (l *layer) append(e expr) {
	taken := func(name string) bool {
		hides := l.shadowed != nil && l.shadowed.Column(name) != nil && l.shadowed.Column(name) != e.column
		return hides || slices.ContainsFunc(l.outputs, func(o expr) bool { return schema.Fold(o.name) == schema.Fold(name) })
	}
	if e.column != nil && taken(e.name) {
		e.name = e.column.Table.Name + "_" + e.name
	}
	e.name = unique(e.name, taken)
	l.outputs = append(l.outputs, e)
}

func (l *layer) list() string {
	parts := make([]string, len(l.outputs))
	for i, o := range l.outputs {
		parts[i] = o.sql
		if name := schema.Quote(o.name); o.sql != name && (o.column == nil || !strings.HasSuffix(o.sql, "`."+name)) {
			parts[i] += " AS " + name
		}
	}
	return strings.Join(parts, ", ")
}

// from is the FROM clause that reads the layer, given the rest of the layer's own query.
func (l *layer) from(rest string) string {
	return " FROM (SELECT " + l.list() + rest + ") AS " + schema.Quote(l.alias)
}

// maxName is the longest name that the servers allow for a column of a derived table.
const maxName = 64

// unique cuts a name to length, and numbers it if it is taken.
func unique(name string, taken func(string) bool) string {
	if name == "" {
		name = "value"
	}
	for n, suffix := 2, ""; ; n, suffix = n+1, "_"+strconv.Itoa(n) {
		runes := []rune(name)
		if cut := strings.TrimRight(string(runes[:min(len(runes), maxName-len(suffix))]), " ") + suffix; !taken(cut) {
			return cut
		}
	}
}

// slug makes part of a column's name from any text.
func slug(text string) string {
	return strings.Join(schema.Words(strings.Map(func(r rune) rune {
		if r > 0xffff { // identifiers are kept in three bytes a character
			return ' '
		}
		return r
	}, text)), "_")
}
