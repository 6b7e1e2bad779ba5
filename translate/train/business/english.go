package business

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	unitSuffix = regexp.MustCompile(`_(kg|km|sqm|cm|mm|ml|kwh|gb|mb|ms|pct|id|by|of)$`)
	dateSuffix = regexp.MustCompile(`_(on|at|date)$`)
	fusedWords = strings.NewReplacer(" no ", " number ", " qty ", " quantity ")
)

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// nouns returns what people call the column, its own name first.
func (c *column) nouns() []string {
	own := strings.TrimSpace(fusedWords.Replace(" " + spaced(unitSuffix.ReplaceAllString(c.name, "")) + " "))
	switch {
	case c.is("birthdate"):
		return []string{"date of birth", "birth date", "birthday", "birthdate", "DOB"}
	case c.is("date", "datetime"):
		stem := spaced(dateSuffix.ReplaceAllString(c.name, ""))
		if stem == own && !strings.HasSuffix(stem, "ed") {
			return []string{own}
		}
		if strings.HasSuffix(stem, "ed") {
			return []string{stem + " date", "date " + stem}
		}
		return []string{strings.TrimSuffix(stem, "s") + " date"}
	case c.is("flag"):
		return []string{own}
	case c.is("ref"):
		nouns := filter(append([]string{own}, c.words...), func(w string) bool { return !strings.HasSuffix(w, "ed") })
		if len(nouns) > 0 {
			return nouns
		}
		return []string{own + " by"}
	case c.is("year"):
		if nouns := filter(append([]string{own}, c.words...), func(w string) bool { return strings.Contains(w, "year") }); len(nouns) > 0 {
			return nouns
		}
	}
	return append([]string{own}, c.words...)
}

func (s *scope) sayTable(t *table, form string) (string, bool) {
	noun := t.nouns[0]
	if s.chance(0.5) {
		noun = pick(s.dice, t.nouns)
	}
	switch form {
	case "who":
		if s.isA(tablePart(t), "person") {
			return s.oneOf("who", "who", "that"), true
		}
		return s.oneOf("that", "that", "which"), true
	case "did":
		// What the table's rows do to the subject's, or the subject's to them.
		key := find(slices.Concat(s.subject.table.columns, t.columns), func(c *column) bool {
			return !c.role() && (c.table == t && c.target == s.subject.table || c.table != t && c.target == t)
		})
		if key == nil {
			return "", false
		}
		return pick(s.dice, key.words), len(key.words) > 0
	}
	return s.inflect(noun, form), true
}

func (s *scope) sayColumn(c *column, form string) (string, bool) {
	nouns := c.nouns()
	switch form {
	case "verb":
		nouns = c.words
	case "yes":
		nouns = filter(c.words, s.adjective)
	case "no":
		nouns = filter(c.opposites, s.adjective)
	case "is":
		nouns = c.words
	case "isnt":
		nouns = c.opposites
	case "did", "done":
		nouns = filter(c.words, func(verb string) bool { return s.listed("intransitive", verb) == (form == "did") && verb != "due" })
	case "by":
		nouns = nil
		if strings.HasSuffix(c.name, "_by") {
			nouns = []string{spaced(c.name)}
		}
	case "mass":
		nouns = filter(nouns, func(noun string) bool { return s.listed("masses", noun) })
	case "", "s":
		// Revenue is a sum of prices, not the price of one row.
		if own := filter(nouns, func(noun string) bool { return !s.listed("totals", noun) }); len(own) > 0 {
			nouns = own
		}
	}
	if len(nouns) == 0 {
		return "", false
	}
	word := nouns[0]
	if s.chance(0.6) {
		word = pick(s.dice, nouns)
	}
	isNoun := form == "" || form == "s" || form == "full" || form == "mass"
	if isNoun && s.chance(0.3) {
		word = s.swap(s.dice, "noun_for", word)
	}
	ambiguous := (form == "full" || form == "mass") && !c.hidden && s.sharedNoun(c, word)
	if c.absent {
		return absentStart + s.inflect(word, form) + absentEnd, true
	}
	if isNoun && form != "s" && !ambiguous && !c.is("ref") && c.lookup == nil && c.formula == "" && s.chance(0.04) {
		return c.stored, true
	}
	vague := (form == "full" || form == "mass") && s.listed("vague", word) && !strings.Contains(word, " ")
	if ambiguous || !standsIn(c.table.nouns[0], word) && (vague || form == "full" && s.chance(0.2)) {
		owner, _ := s.sayTable(c.table, "")
		word = owner + " " + word
	}
	return s.inflect(word, form), true
}

// sharedNoun reports whether another table has a column that goes by the same word.
func (db *database) sharedNoun(c *column, word string) bool {
	return slices.ContainsFunc(db.tables, func(t *table) bool {
		return t != c.table && slices.ContainsFunc(t.columns, func(other *column) bool { return !other.hidden && slices.Contains(other.nouns(), word) })
	})
}

// adjective reports whether the words can stand before a noun.
func (g *grammar) adjective(words string) bool {
	return !strings.Contains(words, " ") || !g.listed("particles", words)
}

func (g *grammar) inflect(words, form string) string {
	if form != "s" {
		return words
	}
	if inside, ok := strings.CutSuffix(words, absentEnd); ok {
		return g.inflect(inside, form) + absentEnd
	}
	if head, tail, ok := strings.Cut(words, " of "); ok {
		return g.inflect(head, form) + " of " + tail
	}
	last := words[strings.LastIndexAny(words, " _")+1:]
	for _, item := range g.lists["plural_for"] {
		if plural, ok := strings.CutPrefix(item, last+"="); ok {
			return strings.TrimSuffix(words, last) + plural
		}
	}
	ends := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(words, suffix) })
	}
	switch {
	case ends("ss", "us", "x", "ch", "sh"):
		return words + "es"
	case ends("s", "ed", " heard", " paid", " sold", " due", " spent", " on hand"):
		return words
	case ends("y") && !ends("ay", "ey", "oy", "uy"):
		return words[:len(words)-1] + "ies"
	case ends("person"):
		return strings.TrimSuffix(words, "person") + "people"
	}
	return words + "s"
}

func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

func titled(text string) string {
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = capital(word)
	}
	return strings.Join(words, " ")
}
