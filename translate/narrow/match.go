package narrow

import (
	"slices"

	"askproxy/translate/link"
)

// Shares of a name that a word counts for, though it is less of it.
const (
	shortShare = 0.92 // all but the module, of which another may have its like
	mainShare  = 0.85 // the word for the table's rows, where no more central table has such rows
)

// Strengths of a whole name or value. That of a table is 1.
const (
	columnWorth    = 0.65
	referringWorth = 0.55 // of a key; the table that it refers to gets more
	valueWorth     = 0.9
	faintWorth     = 0.25 // of a word in a value or in a column's comment
)

// matches is how well each table and column explains each word of a question, from 0 to about 1.
type matches struct {
	*profile
	q        *link.Question
	likeness link.Likeness      // nil in a small schema, which needs none
	stems    []string           // of each word
	said     map[string][]sense // by each of their stems
	items    map[link.Item][]float64
}

func match(q *link.Question) *matches {
	m := &matches{profile: profileOf(q.Index), q: q, said: map[string][]sense{}, items: map[link.Item][]float64{}}
	if !m.small {
		m.likeness = q.Likeness
	}
	for _, w := range q.Words {
		m.stems = append(m.stems, link.Stem(w.Text))
	}
	senses := m.findSenses()
	for _, s := range senses {
		for _, p := range s.parts {
			m.said[p.stem] = append(m.said[p.stem], s)
		}
	}
	for i, w := range q.Words {
		if !w.Content() && w.Alphanumeric() { // it names nothing alone, but may complete a name: "wish list"
			m.said[m.stems[i]] = append(m.said[m.stems[i]], sense{phrase{worth: 1}, i})
		}
	}
	for _, s := range senses {
		for _, item := range q.Named(s.parts[0].stem) {
			m.addSense(item, m.name(item), s)
		}
		for _, item := range q.Commented(s.parts[0].stem) {
			m.addComment(item, s)
		}
	}
	for item, levels := range q.Links {
		for word, level := range levels {
			m.addLink(item, word, level)
		}
	}
	return m
}

// addLink credits what no sense finds: values, short names, names that are run together, and taught terms.
func (m *matches) addLink(item link.Item, word int, level link.Level) {
	switch w := m.q.Words[word]; {
	case level == link.WholeValue:
		m.add(item, word, valueWorth)
	case level == link.PartValue:
		m.add(item, word, faintWorth)
	case level == link.WholeName && !w.Period:
		name := m.name(item)
		switch p := find(name, m.stems[word]); {
		case p == nil:
			m.add(item, word, m.strength(item, 1))
		case item.Column != nil || len(m.q.ShortName(item.Table)) >= len(name):
			m.add(item, word, m.kinship(w.Text, p.word)*m.strength(item, 1))
		case !m.of[item.Table].borrows(p.stem):
			m.add(item, word, m.kinship(w.Text, p.word)*m.strength(item, shortShare))
		}
	}
}

// addComment takes a table's comment for a second name, where it has other words. A column's is seldom a name.
func (m *matches) addComment(item link.Item, s sense) {
	switch {
	case has(m.name(item), s.parts[0].stem):
	case item.Column == nil:
		m.addSense(item, m.of[item.Table].comment, s)
	case len(s.parts) == 1:
		m.add(item, s.word, faintWorth*s.worth)
	}
}

// addSense credits an item whose name has all of a phrase, the more as the question has the rest of the name.
func (m *matches) addSense(item link.Item, name []part, s sense) {
	t, isTable := m.of[item.Table], item.Column == nil
	for _, said := range s.parts {
		p := find(name, said.stem)
		if p == nil || isTable && s.attribute {
			return
		}
		s.worth *= m.kinship(said.word, p.word)
	}
	// In "orders by status", the first word is not for order_status, though the last may be.
	own, rest, scattered := 0.0, 0.0, 0.15
	if !isTable || has(s.parts, t.head) {
		scattered = 0.8
	}
	for _, p := range name {
		if has(s.parts, p.stem) {
			own += p.weight
		} else {
			rest += p.weight * m.heard(p.stem, name, s.word, scattered)
		}
	}
	if !isTable && s.hint { // many a table has an amount or a status
		s.worth *= 0.55
	}
	if isTable && len(s.parts) == 1 && m.main[s.parts[0].stem] == t {
		own = max(own, mainShare-rest)
	}
	// "Sales" says little of sales_tax, however much else of that name is said.
	m.add(item, s.word, s.worth*min(1, 0.3+3*own)*m.strength(item, own+rest))
}

// heard returns how far the question has a stem of a name, beside a word or else scattered. A word counts once:
// "order" is not all of purchase_order.
func (m *matches) heard(stem string, name []part, word int, scattered float64) (worth float64) {
	for _, said := range m.said[stem] {
		if said.word == word || said.worth < 1 && has(name, m.stems[said.word]) {
			continue
		}
		if between := m.q.Words[min(word, said.word)+1 : max(word, said.word)]; len(between) >= len(name) ||
			slices.ContainsFunc(between, func(w link.Word) bool { return !w.Content() && w.Text != "-" && w.Text != "_" }) {
			said.worth *= scattered
		}
		worth = max(worth, said.worth)
	}
	return worth
}

func (m *matches) add(item link.Item, word int, strength float64) {
	if m.items[item] == nil {
		m.items[item] = make([]float64, len(m.stems))
	}
	m.items[item][word] = max(m.items[item][word], strength)
}

func (m *matches) name(item link.Item) []part {
	if item.Column == nil {
		return m.of[item.Table].name
	}
	return m.of[item.Table].columns().names[item.Column]
}

// strength is that of a match with a share of a name.
func (m *matches) strength(item link.Item, share float64) float64 {
	strength := 0.33 + 0.67*share*share
	switch c := item.Column; {
	case c == nil:
		return strength
	case c.Formula != nil: // taught
		return 2 * strength
	case m.of[c.Table].columns().parents[c] != nil:
		return referringWorth * strength
	}
	return columnWorth * strength
}

// share is how much of a table's name the question has.
func (m *matches) share(t *table) (share float64) {
	for _, p := range t.name {
		share += p.weight * m.heard(p.stem, t.name, -1, 1)
	}
	return share
}

// named reports whether the question has all of a view's name, or most of a table's with what sets it apart.
func (m *matches) named(t *table) bool {
	share := m.share(t)
	for _, stem := range t.apart {
		if m.heard(stem, t.name, -1, 1) < abbreviationWorth {
			share--
		}
	}
	return share > 0.9 || share > 0.6 && !t.View || slices.Contains(m.q.Links[link.Item{Table: t.Table}], link.WholeName)
}
