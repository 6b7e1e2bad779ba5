package business

import (
	"slices"
	"strings"
)

func tablePart(t *table) *part {
	if t == nil {
		return nil
	}
	return &part{table: t, plan: t.name}
}

func columnPart(c *column) *part {
	if c == nil {
		return nil
	}
	return &part{table: c.table, column: c, plan: c.table.name + "." + c.name}
}

func ofType(types ...string) func(*grammar, *column) bool {
	return func(_ *grammar, c *column) bool { return c.is(types...) && !c.labels() }
}

// columnKinds are the variables that stand for a column which the question has not used yet.
var columnKinds = map[string]func(*grammar, *column) bool{
	"number":   ofType("int", "decimal", "money"),
	"money":    ofType("money"),
	"category": ofType("enum", "code"),
	"place":    ofType("city", "region", "country"),
	"grouping": ofType("enum", "code", "city", "region", "country", "year"),
	"term":     ofType("enum", "code", "city", "region", "country", "postcode", "text", "company", "person"),
	"contact":  ofType("email", "phone", "street", "postcode"),
	"email":    ofType("email"),
	"text":     ofType("text", "street"),
	"set":      ofType("set"),
	"flag":     ofType("flag"),
	"year":     ofType("year"),
	"birth":    ofType("birthdate"),
	"later":    func(_ *grammar, c *column) bool { return c.is("date", "datetime") && c != c.table.date() },
	"first":    func(_ *grammar, c *column) bool { return c.is("first") },
	"last":     func(_ *grammar, c *column) bool { return c.is("last") },
	"serial":   func(_ *grammar, c *column) bool { return c.is("serial") },
	"title":    func(_ *grammar, c *column) bool { return c.labels() && !c.is("first", "last") },
	"optional": func(_ *grammar, c *column) bool { return c.null && !c.is("ref", "flag") },
	"role":     func(_ *grammar, c *column) bool { return c.role() },
	"key":      func(_ *grammar, c *column) bool { return c.is("ref") && !c.role() },
	"detail":   func(_ *grammar, c *column) bool { return !c.is("id", "ref", "flag") && !c.labels() },
	"sum": func(g *grammar, c *column) bool {
		return c.numeric() && !g.listed("unsummed", strings.ReplaceAll(c.name, "_", " "))
	},
	"mass": func(g *grammar, c *column) bool { return c.numeric() && g.listed("masses", c.nouns()...) },
}

// bindItem binds a variable that stands for a table or column. It reports whether the kind is one of those.
func (s *scope) bindItem(owner *part, kind string) (*part, bool) {
	t := owner.table
	switch kind {
	case "x":
		return tablePart(t), true
	case "it":
		return columnPart(owner.column), true
	case "id":
		return columnPart(t.typed("id")), true
	case "date":
		return columnPart(t.date()), true
	case "dated":
		return columnPart(t.nearestDate()), true
	case "takings":
		return columnPart(find(t.columns, func(c *column) bool { return c.formula != "" && c.name != "total" })), true
	case "target":
		return tablePart(owner.column.target), true
	case "parent":
		return s.freshTable(t.ancestors(s.between(1, 3))), true
	case "child":
		return s.freshTable(s.children(t, 1)), true
	case "descendant":
		return s.freshTable(s.children(t, 2)), true
	case "peer":
		return s.freshTable(s.peers(t)), true
	}
	wanted := columnKinds[kind]
	if words := "of_" + kind; s.lists[words] != nil {
		wanted = func(g *grammar, c *column) bool {
			return c.numeric() && g.listed(words, strings.ReplaceAll(c.name, "_", " "))
		}
	}
	if wanted == nil {
		return nil, false
	}
	columns := filter(t.columns, func(c *column) bool {
		named := kind == "key" && slices.Contains(s.claimed, any(c.target))
		return !c.hidden && wanted(s.grammar, c) && !slices.Contains(s.claimed, any(c)) && !named
	})
	absent := filter(columns, func(c *column) bool { return c.absent })
	if columns = filter(columns, func(c *column) bool { return !c.absent }); s.lacking && len(absent) > 0 && s.claim("absent column") {
		columns = absent
	}
	c := pick(s.dice, columns)
	if c != nil {
		s.claim(c)
		if kind == "key" {
			s.claim(c.target)
		}
	}
	return columnPart(c), true
}

func (s *scope) freshTable(tables []*table) *part {
	t := pick(s.dice, filter(tables, func(t *table) bool { return !slices.Contains(s.claimed, any(t)) }))
	if t != nil {
		s.claim(t)
	}
	return tablePart(t)
}

// isA tests a table or column against a guard.
func (s *scope) isA(p *part, class string) bool {
	switch c := p.column; {
	case c == nil && class == "person":
		return slices.ContainsFunc(p.table.label(), func(c *column) bool { return c.is("first", "last", "person") })
	case c == nil && class == "named":
		return slices.ContainsFunc(p.table.columns, (*column).labels)
	case c == nil && class == "bridge":
		return p.table.typed("id") == nil
	case c == nil:
		return s.listed(class, p.table.nouns[0])
	case class == "null":
		return c.null
	case class == "self":
		return c.target == c.table
	case class == "other":
		return c.target != s.subject.table
	case class == "earned":
		return s.listed(class, c.nouns()...)
	case class == "unshadowed":
		return !s.shadowed(c)
	default:
		return c.is(class) || s.listed(class, c.nouns()[0])
	}
}

// shadowed reports whether the subject has a column of its own that a bare value of c would be taken for.
func (s *scope) shadowed(c *column) bool {
	return c.table != s.subject.table && slices.ContainsFunc(s.subject.table.columns, func(own *column) bool {
		return own.name == c.name || own.typ == c.typ && c.is("city", "region", "country")
	})
}

func (c *column) numeric() bool { return c.is("int", "decimal", "money") }

// labels reports whether the column is the name, or a part of the name, of its row.
func (c *column) labels() bool {
	return slices.Contains(c.table.label(), c) && (c.is("name", "first", "last") || strings.Contains(c.name, "name") || c.name == "company")
}

// role reports whether the column is a key that a join cannot tell from the tables alone.
func (c *column) role() bool {
	return c.target != nil && (c.target == c.table ||
		slices.ContainsFunc(c.table.columns, func(other *column) bool { return other != c && other.target == c.target }))
}

func (t *table) date() *column {
	return find(t.columns, func(c *column) bool { return c.is("date", "datetime") && !c.absent && !c.hidden })
}

// nearestDate is the table's main date. A line has that of the document that its first key refers to.
func (t *table) nearestDate() *column {
	if key := t.typed("ref"); t.date() == nil && key != nil && !key.role() && len(t.label()) == 0 && !slices.ContainsFunc(key.target.columns, (*column).labels) {
		return key.target.date()
	}
	return t.date()
}

// ancestors returns the tables up to so many keys above t to which there is one shortest way.
func (t *table) ancestors(depth int) []*table {
	var found []*table
	seen, level := []*table{t}, []*table{t}
	for range depth {
		var next, certain []*table
		for _, from := range level {
			for _, c := range from.columns {
				if c.target != nil && !c.hidden && !slices.Contains(seen, c.target) {
					next = append(next, c.target)
					if from == t || slices.Contains(found, from) {
						certain = append(certain, c.target)
					}
				}
			}
		}
		found = append(found, filter(certain, func(to *table) bool {
			return len(filter(next, func(other *table) bool { return other == to })) == 1
		})...)
		seen, level = append(seen, next...), next
	}
	return found
}

func (db *database) children(t *table, depth int) []*table {
	return filter(db.tables, func(child *table) bool { return slices.Contains(child.ancestors(depth), t) })
}

// peers returns the tables that exactly one table, or one chain of two, links to t many to many.
func (db *database) peers(t *table) []*table {
	return filter(db.tables, func(peer *table) bool {
		if peer == t || slices.Contains(t.ancestors(3), peer) || slices.Contains(peer.ancestors(3), t) {
			return false
		}
		for depth := 1; depth <= 2; depth++ {
			links := filter(db.children(t, depth), func(link *table) bool { return slices.Contains(link.ancestors(depth), peer) })
			if len(links) > 0 {
				return len(links) == 1
			}
		}
		return false
	})
}
