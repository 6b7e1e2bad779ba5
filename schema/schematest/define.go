// Package schematest builds schemas from text, without a server, for tests and for training.
package schematest

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"askproxy/schema"
)

// Define builds the schema "test" from text, and panics on a mistake in it:
//
//	customers(id int pk, first_name, last_name, country [France, Spain], email unique, vip flag) rows 5000
//	orders(id int pk, buyer -> customers, total decimal, shipped_at datetime null, paid flag [Y, N])
//	`Order Lines`(order_id int pk, line int pk, note [late, 'torn, wet', ...] comment 'what went wrong')
//	returns(order_id int, line int, tags set [a, b]) key (order_id, line) -> `Order Lines`(order_id, line)
//	recent(id int) view comment 'the last week'
//
// A column is text unless it is int, decimal, flag, date, datetime, time, year or opaque. It may be pk, unique,
// indexed, null, set or label. Its values are complete unless they end in "...". A table has 100 rows unless it says.
// A column that refers to a bare table refers to its primary key, and is of that kind.
// Further keys and labels are inferred as they are for a real database.
func Define(text string) *schema.Schema {
	d := definition{tokens: token.FindAllString(text, -1)}
	var tables []*schema.Table
	for len(d.tokens) > 0 {
		tables = append(tables, d.table())
	}
	var keys []*schema.Key
	for _, ref := range d.references {
		i := slices.IndexFunc(tables, func(t *schema.Table) bool { return t.Name == ref.parent })
		if i < 0 {
			panic("schematest: no table " + ref.parent)
		}
		key := &schema.Key{From: columns(ref.child, ref.from), To: columns(tables[i], ref.to)}
		if ref.to == nil {
			if key.To = tables[i].Primary; len(key.To) != 1 {
				panic("schematest: no primary key of one column in " + ref.parent)
			}
			key.From[0].Kind = key.To[0].Kind
		}
		keys = append(keys, key)
	}
	return schema.New("test", tables, keys)
}

// Column returns the column "table.column" of s, and panics if there is none.
func Column(s *schema.Schema, name string) *schema.Column {
	table, column, _ := strings.Cut(name, ".")
	if s.Table(table) == nil {
		panic("schematest: no table " + table)
	}
	return columns(s.Table(table), []string{column})[0]
}

var (
	token = regexp.MustCompile("(?:`[^`]*`)+|(?:'[^']*')+|" + `\[[^\]]*\]|->|[\pL\pN_$]+|\S`)
	value = regexp.MustCompile(`(?:'[^']*')+|[^,\s][^,]*`)
	kinds = map[string]schema.Kind{
		"text": schema.Text, "int": schema.Integer, "decimal": schema.Decimal, "flag": schema.Flag, "date": schema.Date,
		"datetime": schema.DateTime, "time": schema.Time, "year": schema.Year, "opaque": schema.Opaque,
	}
)

type definition struct {
	tokens     []string
	references []reference
}

type reference struct {
	child    *schema.Table
	parent   string
	from, to []string
}

func (d *definition) table() *schema.Table {
	t := &schema.Table{Name: d.next(), Rows: 100}
	d.expect("(")
	for more := true; more; more = d.take(",") {
		d.column(t)
	}
	d.expect(")")
	for {
		switch {
		case d.take("view"):
			t.View = true
		case d.take("comment"):
			t.Comment = d.next()
		case d.take("rows"):
			rows, err := strconv.ParseInt(d.next(), 10, 64)
			if err != nil {
				panic(fmt.Sprintf("schematest: rows of %s: %v", t.Name, err))
			}
			t.Rows = rows
		case d.take("key"):
			from := d.names()
			d.expect("->")
			d.references = append(d.references, reference{t, d.next(), from, d.names()})
		default:
			if len(t.Primary) == 1 {
				t.Primary[0].Unique = true
			}
			return t
		}
	}
}

func (d *definition) column(t *schema.Table) {
	c := &schema.Column{Table: t, Name: d.next()}
	t.Columns = append(t.Columns, c)
	for len(d.tokens) > 0 && d.tokens[0] != "," && d.tokens[0] != ")" {
		switch word := d.next(); word {
		case "pk":
			c.Indexed, t.Primary = len(t.Primary) == 0, append(t.Primary, c)
		case "unique":
			c.Unique, c.Indexed = true, true
		case "indexed":
			c.Indexed = true
		case "null":
			c.Nullable = true
		case "set":
			c.Set = true
		case "label":
			t.Label = append(t.Label, c)
		case "comment":
			c.Comment = d.next()
		case "->":
			ref := reference{child: t, parent: d.next(), from: []string{c.Name}}
			if d.take(".") {
				ref.to = []string{d.next()}
			}
			c.Indexed, d.references = true, append(d.references, ref)
		default:
			if kind, ok := kinds[word]; ok {
				c.Kind = kind
			} else {
				setValues(c, word)
			}
		}
	}
}

func setValues(c *schema.Column, list string) {
	if !strings.HasPrefix(list, "[") {
		panic(fmt.Sprintf("schematest: unexpected %q after %s.%s", list, c.Table.Name, c.Name))
	}
	list, sample := strings.CutSuffix(list[1:len(list)-1], "...")
	for _, v := range value.FindAllString(list, -1) {
		c.Values = append(c.Values, unquote(strings.TrimSpace(v)))
	}
	c.Complete = !sample
	if c.Kind == schema.Flag {
		c.Yes, c.No = c.Values[0], c.Values[1]
	}
}

func (d *definition) names() []string {
	d.expect("(")
	names := []string{d.next()}
	for d.take(",") {
		names = append(names, d.next())
	}
	d.expect(")")
	return names
}

func (d *definition) next() string {
	if len(d.tokens) == 0 {
		panic("schematest: the text ends too soon")
	}
	word := d.tokens[0]
	d.tokens = d.tokens[1:]
	return unquote(word)
}

func (d *definition) take(word string) bool {
	found := len(d.tokens) > 0 && d.tokens[0] == word
	if found {
		d.next()
	}
	return found
}

func (d *definition) expect(word string) {
	if found := d.next(); found != word {
		panic(fmt.Sprintf("schematest: found %q in place of %q", found, word))
	}
}

func unquote(word string) string {
	if mark := word[:1]; len(word) > 1 && (mark == "`" || mark == "'") {
		return strings.ReplaceAll(word[1:len(word)-1], mark+mark, mark)
	}
	return word
}

func columns(t *schema.Table, names []string) []*schema.Column {
	found := make([]*schema.Column, len(names))
	for i, name := range names {
		if found[i] = t.Column(name); found[i] == nil {
			panic(fmt.Sprintf("schematest: no column %s.%s", t.Name, name))
		}
	}
	return found
}
