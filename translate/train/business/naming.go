package business

import (
	"slices"
	"strings"
)

// style is one team's habits in naming and storing.
type style struct {
	letters      string // snake, camel, pascal or upper
	tablePrefix  string
	singular     bool
	plainID      bool // id, not customer_id
	idWord       string
	prefixed     bool    // columns start with their table's abbreviation
	ownedNames   bool    // customer_name, not name
	abbreviation float64 // the chance of each word
	synonym      float64
	datePattern  string
	flag         []string // the SQL type, then true and false
	enums, keys  bool     // are declared
	spelling     func(string) string
}

func (db *database) newStyle() style {
	s := style{
		letters:      db.oneOf("snake", "snake", "snake", "snake", "snake", "snake", "camel", "pascal", "pascal", "upper"),
		singular:     db.chance(0.4),
		plainID:      db.chance(0.45),
		idWord:       db.oneOf("id", "id", "id", "id", "id", "id", "id", "id", "id", "key", "no"),
		prefixed:     db.chance(0.08),
		ownedNames:   db.chance(0.35),
		abbreviation: pick(db.dice, []float64{0, 0, 0, 0, 0.3, 0.9}),
		synonym:      pick(db.dice, []float64{0, 0.15, 0.3, 0.5}),
		datePattern:  db.oneOf("", "", "* date", "* date", "date *", "* at", "* dt"),
		flag:         strings.Fields(pick(db.dice, db.lists["flag_types"])),
		enums:        db.chance(0.4),
		keys:         db.chance(0.8),
		spelling: pick(db.dice, []func(string) string{
			strings.Clone, strings.Clone, strings.Clone, strings.ToUpper, func(v string) string { return titled(spaced(v)) },
		}),
	}
	if db.chance(0.12) {
		s.tablePrefix = db.oneOf("tbl ", "tbl ", "t ", "app ", "tb ", "erp ")
	}
	if s.letters == "upper" {
		s.singular = false // SHARE or GROUP would be read as a plan word
	}
	if !s.keys {
		s.idWord, s.prefixed = "id", false
	}
	return s
}

func (s style) write(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	switch s.letters {
	case "upper":
		return strings.ToUpper(strings.Join(words, "_"))
	case "pascal":
		return strings.ReplaceAll(titled(strings.Join(words, " ")), " ", "")
	case "camel":
		return words[0] + strings.ReplaceAll(titled(strings.Join(words[1:], " ")), " ", "")
	}
	return strings.Join(words, "_")
}

func (db *database) abbreviated(name string) string {
	words := strings.Fields(spaced(name))
	for i, word := range words {
		if db.chance(db.style.abbreviation) {
			words[i] = db.swap(db.dice, "short_for", word)
		}
	}
	return strings.Join(words, " ")
}

func (db *database) nameTables() {
	var taken []string
	for _, t := range db.all() {
		if t.original != nil {
			t.stored = db.style.write(strings.Replace(t.name, "*", t.original.stored+" ", 1))
			continue
		}
		t.stem = t.nouns[0]
		synonym := pick(db.dice, t.nouns)
		shared := slices.ContainsFunc(db.all(), func(other *table) bool {
			return other != t && other.original == nil && (slices.Contains(other.nouns, synonym) || spaced(other.name) == db.inflect(synonym, "s"))
		})
		name := spaced(t.name)
		// A name that is not its noun's, such as billing_doc_head, would hide an undeclared key.
		technical := db.style.keys && !strings.HasPrefix(name, t.stem[:len(t.stem)-1])
		if !shared && !technical && db.chance(db.style.synonym) {
			t.stem, name = synonym, db.inflect(synonym, "s")
		}
		switch {
		case db.style.singular && !technical:
			name = t.stem
		case !db.style.keys:
			name = db.inflect(t.stem, "s")
		}
		if db.style.keys && db.chance(0.4) {
			name = db.abbreviated(name)
		}
		t.stored = unique(&taken, db.style.write(db.style.tablePrefix+name), db.style.write(db.style.tablePrefix+t.name))
	}
	for _, t := range db.all() {
		var taken []string
		for _, c := range t.columns {
			name := db.columnName(c)
			// Undeclared keys and labels are inferred from their names, which must stay readable.
			label := c.is("first", "last", "person") || c.labels() && db.style.prefixed
			if (db.style.keys || !c.is("id", "ref")) && !label {
				name = db.abbreviated(name)
			}
			if db.style.prefixed && !c.is("id", "ref") && !strings.HasPrefix(name, t.stem[:2]) {
				name = t.stem[:min(3, len(t.stem))] + " " + name
			}
			c.stored = unique(&taken, db.style.write(name), db.style.write(c.name))
		}
	}
}

// unique returns the name, or if that is taken a numbered form of the plain one.
func unique(taken *[]string, name, plain string) string {
	for slices.Contains(*taken, strings.ToLower(name)) {
		name, plain = plain, plain+"2"
	}
	*taken = append(*taken, strings.ToLower(name))
	return name
}

func (db *database) columnName(c *column) string {
	t, s := c.table, db.style
	switch {
	case c.is("id") && s.plainID:
		return "id"
	case c.is("id"):
		return t.stem + " " + s.idWord
	case c.is("ref") && !c.role() && (!s.keys || strings.HasSuffix(spaced(c.target.nouns[0])+" id", spaced(c.name))):
		return c.target.stem + " " + s.idWord
	case c.is("ref") || c.hidden:
		return c.name
	case c.name == "name" && s.ownedNames:
		return t.stem + " name"
	case c.is("first", "last", "email", "phone", "postcode", "birthdate") && db.chance(0.4):
		return db.swap(db.dice, "column_for", c.name)
	case c.labels() || c.is("birthdate", "serial"):
		return c.name
	case c.creation != "":
		return c.creation
	case c.is("flag"):
		return db.flagName(c)
	case c.is("date", "datetime"):
		return db.dateName(c)
	}
	synonym := pick(db.dice, c.nouns())
	rival := slices.ContainsFunc(t.columns, func(other *column) bool { return other != c && slices.Contains(other.nouns(), synonym) })
	switch {
	case db.chance(s.synonym) && !rival && !db.listed("totals", synonym):
		return synonym
	case s.ownedNames && db.listed("vague", c.name) && db.chance(0.6):
		return t.stem + " " + c.name
	}
	return c.name
}

func (db *database) flagName(c *column) string {
	if strings.HasPrefix(c.name, "is_") || strings.HasPrefix(c.name, "has_") {
		return c.name
	}
	return strings.Replace(db.oneOf("*", "*", "is *", "is *", "* flag"), "*", c.name, 1)
}

func (db *database) dateName(c *column) string {
	stem := dateSuffix.ReplaceAllString(c.name, "")
	if db.style.datePattern == "" || stem == c.name {
		return c.name
	}
	if c == c.table.date() && db.style.datePattern != "* at" && !slices.ContainsFunc(c.table.columns, (*column).labels) && db.chance(0.6) {
		return c.table.stem + db.oneOf(" date", " date", " date", " dt")
	}
	if db.style.datePattern == "* date" {
		return db.swap(db.dice, "noun_for", c.nouns()[0])
	}
	return strings.Replace(db.style.datePattern, "*", stem, 1)
}
