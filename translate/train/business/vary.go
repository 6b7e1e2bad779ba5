package business

import (
	"slices"
	"strings"
)

// database is a domain with rows and stored names. Questions are composed on the domain's tables; extras are the
// tables that only the script knows.
type database struct {
	*domain
	*grammar
	dice
	style   style
	extras  []*table
	unasked []*written
}

func vary(d *domain, src *sources, random dice) *database {
	db := &database{domain: d.clone(), grammar: src.grammar, dice: random}
	db.style = db.newStyle()
	db.dropColumn()
	db.dropTotals()
	db.borrowColumns(src.absent)
	db.fillTables()
	db.moveToLookups()
	db.markCreation()
	db.addDistractions()
	db.nameTables()
	return db
}

func (d *domain) clone() *domain {
	clone := &domain{name: d.name, questions: d.questions, text: d.text}
	for _, t := range d.tables {
		twin := &table{name: t.name, nouns: t.nouns}
		for _, c := range t.columns {
			twin.add(*c)
		}
		clone.tables = append(clone.tables, twin)
	}
	for _, t := range clone.tables {
		for _, c := range t.columns {
			if c.target != nil {
				c.target = clone.table(c.target.name)
			}
		}
	}
	return clone
}

func (t *table) add(c column) *column {
	c.table = t
	t.columns = append(t.columns, &c)
	return &c
}

// dropColumn sometimes removes a column that nothing else could stand in for.
func (db *database) dropColumn() {
	c := pick(db.dice, pick(db.dice, db.tables).columns)
	alone := !slices.ContainsFunc(db.tables, func(t *table) bool {
		return slices.ContainsFunc(t.columns, func(other *column) bool { return other != c && other.typ == c.typ })
	})
	c.absent = alone && c.is("email", "phone", "birthdate", "postcode", "set")
}

// dropTotals settles where revenue is found if both a document and its lines can give it. Half of the databases
// store no total, so that it must be worked out from the lines.
func (db *database) dropTotals() {
	for _, t := range db.tables {
		line := find(t.columns, func(c *column) bool { return c.formula != "" })
		if line == nil || t.typed("ref") == nil {
			continue
		}
		switch total := t.typed("ref").target.column("total"); {
		case total == nil:
		case db.chance(0.5):
			total.hidden, total.formula = true, line.formula
		default:
			line.hidden = true
		}
	}
}

// borrowColumns gives each table absent columns to be asked about. A word of the domain's file, in a question too,
// rules a column out.
func (db *database) borrowColumns(absent *domain) {
	foreign := func(c *column) bool {
		return !slices.ContainsFunc(slices.Concat(c.nouns(), c.words, c.opposites), func(noun string) bool {
			return strings.Contains(db.text, strings.ToLower(noun))
		})
	}
	for _, t := range db.tables {
		source := "things"
		if db.about(t).isA(tablePart(t), "person") {
			source = "people"
		} else if !slices.ContainsFunc(t.columns, (*column).labels) {
			source = "events"
		}
		offered := shuffled(db.dice, absent.table(source).columns)
		for _, c := range filter(offered[:min(len(offered), 8)], foreign) {
			t.add(*c).absent = true
		}
	}
}

func (db *database) about(t *table) *scope { return (&asking{database: db}).about(tablePart(t)) }

// moveToLookups sometimes moves categories and places to tables of their own: address, then city, then country.
func (db *database) moveToLookups() {
	if !db.chance(0.4) {
		return
	}
	for _, t := range shuffled(db.dice, db.tables) {
		if db.hasRoles(t) {
			continue
		}
		holder := t
		if street := t.typed("street"); db.movable(street) && db.movable(t.typed("city")) && db.free("address") {
			holder = db.newTable("address", t.rows)
			t.link(holder, holder.columns[0].cells)
			for _, c := range filter(t.columns, func(c *column) bool { return c.is("street", "postcode") && !c.absent }) {
				c.lookup = holder.add(*c)
			}
		}
		for _, typ := range []string{"city", "region", "country"} {
			if c := t.typed(typ); db.movable(c) && db.free(typ) {
				holder = db.moveOut(c, holder, typ)
			}
		}
		if c := pick(db.dice, t.columns); c.is("enum") && db.movable(c) {
			noun := spaced(c.name)
			if db.listed("vague", noun) {
				noun = t.nouns[0] + " " + noun
			}
			if db.free(noun) {
				db.moveOut(c, t, noun)
			}
		}
	}
}

// hasRoles reports whether a plan may read the table through VIA, which reaches its own columns only.
func (db *database) hasRoles(t *table) bool {
	return slices.ContainsFunc(db.tables, func(from *table) bool {
		return slices.ContainsFunc(from.columns, func(c *column) bool { return c.target == t && c.role() })
	}) || slices.ContainsFunc(db.questions, func(w *written) bool {
		return strings.Contains(w.plan, "VIA") && strings.Contains(w.plan, t.name+".")
	})
}

func (db *database) movable(c *column) bool { return c != nil && !c.absent && !c.null && !c.labels() }

// free reports whether no table goes by the noun.
func (db *database) free(noun string) bool {
	return !slices.ContainsFunc(db.all(), func(t *table) bool { return slices.Contains(t.nouns, noun) })
}

func (db *database) all() []*table { return slices.Concat(db.tables, db.extras) }

func (db *database) newTable(noun string, rows int) *table {
	t := &table{name: strings.ReplaceAll(db.inflect(noun, "s"), " ", "_"), nouns: []string{noun}, rows: rows}
	db.fill(t.add(column{name: "id", typ: "id"}))
	db.extras = append(db.extras, t)
	return t
}

func (t *table) link(target *table, ids []string) {
	t.add(column{name: strings.ReplaceAll(target.nouns[0], " ", "_") + "_id", typ: "ref", target: target, cells: ids, hidden: true})
}

// moveOut makes a table of the column's values, which the holder refers to.
func (db *database) moveOut(c *column, holder *table, noun string) *table {
	values := slices.Compact(slices.Sorted(slices.Values(c.cells)))
	lookup := db.newTable(noun, len(values))
	c.lookup = lookup.add(column{name: "name", typ: "name", cells: values})
	ids := make([]string, holder.rows)
	for row := range ids {
		source := row
		if holder != c.table && holder.typed("name") != nil {
			// The holder is the look-up table of a smaller place: follow a row that lies in it.
			smaller := find(c.table.columns, func(other *column) bool { return other.lookup == holder.typed("name") })
			source = slices.Index(smaller.cells, smaller.lookup.cells[row])
		}
		ids[row] = lookup.columns[0].cells[slices.Index(values, c.cells[source])]
	}
	holder.link(lookup, ids)
	return lookup
}

// markCreation sometimes keeps when things were placed, opened or registered in a plain created_at, as frameworks do.
func (db *database) markCreation() {
	if !db.chance(0.35) {
		return
	}
	name := pick(db.dice, db.lists["created_columns"])
	for _, t := range db.tables {
		c := t.date()
		rivalled := slices.ContainsFunc(t.columns, func(other *column) bool { return other != c && creates(other) })
		if c != nil && !c.null && !rivalled && slices.ContainsFunc(c.words, func(verb string) bool { return db.listed("creating", verb) }) {
			c.creation = name
		}
	}
}

// creates reports whether a column is, or will be, named like created_at.
func creates(c *column) bool {
	return c.creation != "" || strings.HasPrefix(c.name, "creat") || slices.Contains(c.words, "created")
}

// addDistractions adds audit columns, logs and stale copies, which no question is about.
func (db *database) addDistractions() {
	audit := strings.Fields(pick(db.dice, db.lists["audit_columns"]))
	if db.chance(0.5) {
		for _, t := range db.all() {
			for _, name := range audit {
				verb, _, _ := strings.Cut(name, "_")
				taken := slices.ContainsFunc(t.columns, func(c *column) bool { return strings.HasPrefix(c.name, verb) || slices.Contains(c.words, verb) })
				if verb == "created" || verb == "create" || verb == "inserted" {
					taken = taken || slices.ContainsFunc(t.columns, creates)
				}
				if !taken && db.chance(0.85) {
					db.fill(t.add(column{name: name, typ: "datetime", hidden: true}))
				}
			}
		}
	}
	for range db.IntN(3) {
		words := strings.Fields(pick(db.dice, db.lists["side_tables"]))
		if noun := spaced(words[0]); db.free(noun) {
			t := db.newTable(noun, db.between(5, 15))
			for _, field := range words[1:] {
				name, typ, _ := strings.Cut(field, ":")
				db.fill(t.add(column{name: name, typ: typ, values: db.lists["side_values"], high: 500}))
			}
		}
	}
	if db.chance(0.25) {
		original := db.subject()
		stale := &table{original: original, nouns: original.nouns, rows: original.rows, name: pick(db.dice, db.lists["copies"])}
		db.extras = append(db.extras, stale)
	}
}
