package business

import (
	"fmt"
	"slices"
	"strings"
)

var sqlTypes = map[string]string{
	"id": "INT", "ref": "INT", "int": "BIGINT", "decimal": "DECIMAL(14,2)", "money": "DECIMAL(14,2)", "year": "YEAR",
	"date": "DATE", "birthdate": "DATE", "datetime": "DATETIME", "text": "VARCHAR(255)", "code": "VARCHAR(8)",
}

func quoted(name string) string { return "`" + name + "`" }

func literal(value string) string {
	return "'" + strings.NewReplacer(`'`, `''`, `\`, `\\`).Replace(value) + "'"
}

func joined[T any](items []T, text func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = text(item)
	}
	return strings.Join(texts, ", ")
}

func (db *database) script() string {
	var out strings.Builder
	// Tables may refer to each other in a circle.
	out.WriteString("SET FOREIGN_KEY_CHECKS = 0;\n")
	for _, t := range db.all() {
		if t.original != nil {
			fmt.Fprintf(&out, "CREATE TABLE %s AS SELECT * FROM %s LIMIT 5;\n", quoted(t.stored), quoted(t.original.stored))
			continue
		}
		out.WriteString(db.createTable(t))
	}
	if db.chance(0.3) {
		out.WriteString(db.createView())
	}
	return out.String() + "SET FOREIGN_KEY_CHECKS = 1;\n"
}

// present returns the columns that the table stores.
func (t *table) present() []*column {
	return filter(t.columns, func(c *column) bool { return !c.absent && c.lookup == nil && c.formula == "" })
}

func (db *database) createTable(t *table) string {
	columns := t.present()
	if db.chance(0.3) {
		columns = append(columns[:1], shuffled(db.dice, columns[1:])...)
	}
	primary := filter(columns, func(c *column) bool { return c.is("id") })
	if len(primary) == 0 {
		primary = filter(columns, func(c *column) bool { return c.is("ref") && !c.null && !c.hidden })
	}
	name := func(c *column) string { return quoted(c.stored) }
	definitions := joined(columns, func(c *column) string {
		if c.null {
			return name(c) + " " + db.sqlType(c)
		}
		return name(c) + " " + db.sqlType(c) + " NOT NULL"
	})
	if len(primary) > 0 {
		definitions += ", PRIMARY KEY (" + joined(primary, name) + ")"
	}
	for _, c := range columns {
		// Without a declaration, nothing says which table a role refers to.
		if c.target != nil && (db.style.keys || c.role()) {
			definitions += fmt.Sprintf(", FOREIGN KEY (%s) REFERENCES %s (%s)", name(c), quoted(c.target.stored), name(c.target.typed("id")))
		}
	}
	var rows, keys []string
	for row := range t.rows {
		if key := joined(primary, func(c *column) string { return c.cells[row] }); key == "" || !slices.Contains(keys, key) {
			keys = append(keys, key)
			rows = append(rows, "("+joined(columns, func(c *column) string { return db.sqlValue(c, c.cells[row]) })+")")
		}
	}
	return fmt.Sprintf("CREATE TABLE %[1]s (%s);\nINSERT INTO %[1]s VALUES %[3]s;\n", quoted(t.stored), definitions, strings.Join(rows, ", "))
}

func (db *database) sqlType(c *column) string {
	members := joined(c.values, func(value string) string { return db.sqlValue(c, value) })
	switch {
	case c.is("flag"):
		return strings.ReplaceAll(db.style.flag[0], "/", ",")
	case c.is("set"):
		return "SET(" + members + ")"
	case c.is("enum") && db.style.enums:
		return "ENUM(" + members + ")"
	case c.is("int") && c.high < 1e9:
		return "INT"
	case sqlTypes[c.typ] != "":
		return sqlTypes[c.typ]
	}
	return "VARCHAR(100)"
}

func (db *database) sqlValue(c *column, cell string) string {
	switch {
	case cell == "":
		return "NULL"
	case c.is("flag") && cell == "1":
		return db.style.flag[1]
	case c.is("flag"):
		return db.style.flag[2]
	case c.numeric() || c.is("id", "ref", "year"):
		return cell
	case c.is("enum", "set"):
		return literal(db.style.spelling(cell))
	}
	return literal(cell)
}

// createView returns a view that repeats some of a table, with a column of its parent if it has one.
func (db *database) createView() string {
	t := db.subject()
	columns := shuffled(db.dice, t.present())
	outputs := joined(columns[:db.between(min(3, len(columns)), len(columns))], func(c *column) string { return "a." + quoted(c.stored) })
	from := quoted(t.stored) + " a"
	if key := t.typed("ref"); key != nil {
		parent := key.target
		shown := pick(db.dice, parent.present())
		outputs += fmt.Sprintf(", b.%s AS %s", quoted(shown.stored), quoted(db.style.write(parent.stem+" "+shown.name+" info")))
		from += fmt.Sprintf(" JOIN %s b ON a.%s = b.%s", quoted(parent.stored), quoted(key.stored), quoted(parent.typed("id").stored))
	}
	name := db.style.write(strings.Replace(pick(db.dice, db.lists["views"]), "*", t.stem, 1))
	return fmt.Sprintf("CREATE VIEW %s AS SELECT %s FROM %s;\n", quoted(name), outputs, from)
}
