package narrow

import (
	"slices"
	"strings"

	"askproxy/translate/link"
)

// matches is how well each table and column explains each word of a question, from 0 to about 1.
type matches struct {
	*profile
	q     *link.Question
	stems []string             // of each word
	said  map[string][]mention // the words and their synonyms, by each of their stems
	items map[link.Item][]float64
}

// mention is a phrase that stands for a word of the question.
type mention struct {
	related
	word int
}

func match(q *link.Question) *matches {
	m := &matches{
		profile: profileOf(q.Index), q: q,
		said: map[string][]mention{}, items: map[link.Item][]float64{},
	}
	for i, w := range q.Words {
		if m.stems = append(m.stems, link.Stem(w.Text)); w.Content() {
			m.said[m.stems[i]] = append(m.said[m.stems[i]], mention{related{worth: 1}, i})
		}
	}
	for _, synonym := range m.findSynonyms() {
		for _, item := range q.Named(synonym.stems[0]) {
			m.addMention(item, synonym)
		}
	}
	for item, levels := range q.Links {
		for word, level := range levels {
			m.addLink(item, word, level)
		}
	}
	return m
}

func (m *matches) findSynonyms() (found []mention) {
	for i := 0; i < len(m.stems); i++ {
		w, last := m.q.Words[i], min(i+1, len(m.stems)-1)
		if w.Period || w.Quoted {
			continue
		}
		if pair := synonyms[m.stems[i]+" "+m.stems[last]]; pair != nil { // "mailing list" is not about mail
			for _, r := range pair {
				found = append(found, mention{r, i}, mention{r, last})
			}
			i++
			continue
		}
		others := synonyms[m.stems[i]]
		if parts := stems(m.q.Unglue(w.Text)); len(parts) > 1 { // as the schema's names are split
			others = slices.Concat(others, synonyms[strings.Join(parts, " ")], []related{{parts, 1}})
		}
		for _, r := range others {
			found = append(found, mention{r, i})
		}
	}
	for _, synonym := range found {
		for _, stem := range synonym.stems {
			m.said[stem] = append(m.said[stem], synonym)
		}
	}
	return found
}

func (m *matches) addLink(item link.Item, word int, level link.Level) {
	switch text := m.q.Words[word].Text; level {
	case link.Unlinked:
	case link.WholeName:
		share := 1.0
		if item.Column == nil && len(m.q.ShortName(item.Table)) < len(m.name(item)) { // another module may have its like
			share = 0.92
			m.addMention(item, mention{related{m.stems[word : word+1], 1}, word})
		}
		m.add(item, word, m.strength(item, share))
	case link.WholeValue:
		m.add(item, word, 0.8)
	case link.PartName:
		m.addMention(item, mention{related{m.stems[word : word+1], 1}, word})
	case link.PartValue:
		m.add(item, word, 0.25)
	case link.Near:
		for _, p := range m.name(item) {
			if len(p.word) > 2 && link.Abbreviates(p.word, text) || !m.q.IsWord(text) && link.Abbreviates(text, p.word) {
				m.addMention(item, mention{related{[]string{p.stem}, abbreviationWorth}, word})
				return
			}
		}
		if m.add(item, word, 0.25); item.Column == nil { // a word of its comment
			m.add(item, word, 0.45)
		}
	}
}

// addMention credits an item whose name has all of a phrase, the more as the question has the rest of the name.
func (m *matches) addMention(item link.Item, phrase mention) {
	name, own, rest := m.name(item), 0.0, 0.0
	for _, stem := range phrase.stems {
		if !has(name, stem) {
			return
		}
	}
	// In "orders by status", the first word is not for order_status, though the last may be.
	scattered := 0.3
	if item.Column != nil || slices.Contains(phrase.stems, m.of[item.Table].head) {
		scattered = 0.8
	}
	for _, p := range name {
		if slices.Contains(phrase.stems, p.stem) {
			own += p.weight
		} else {
			rest += p.weight * m.heard(p.stem, name, phrase.word, scattered)
		}
	}
	if item.Column != nil && phrase.worth == hintWorth { // many a table has an amount or a status
		phrase.worth *= 0.55
	}
	// "Sales" says little of sales_tax, however much else of that name is said.
	m.add(item, phrase.word, phrase.worth*min(1, 0.3+3*own)*m.strength(item, own+rest))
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

func has(name []part, stem string) bool {
	return slices.ContainsFunc(name, func(p part) bool { return p.stem == stem })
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

// referringWorth is low because the word is rather for the table that the column refers to.
const referringWorth = 0.45

// strength is that of a match with a share of a name.
func (m *matches) strength(item link.Item, share float64) float64 {
	strength := 0.25 + 0.75*share*share
	switch c := item.Column; {
	case c == nil:
		return strength
	case c.Formula != nil: // taught
		return 2 * strength
	case m.of[c.Table].columns().parents[c] != nil:
		return referringWorth * strength
	}
	return 0.75 * strength
}

// named reports whether the question has all of a view's name, or most of a table's with what sets it apart.
func (m *matches) named(t *table) bool {
	share := 0.0
	for _, p := range t.name {
		worth := m.heard(p.stem, t.name, -1, 1)
		if share += p.weight * worth; worth < synonymWorth && slices.Contains(t.apart, p.stem) {
			share--
		}
	}
	return share > 0.9 || share > 0.6 && !t.View || slices.Contains(m.q.Links[link.Item{Table: t.Table}], link.WholeName)
}
