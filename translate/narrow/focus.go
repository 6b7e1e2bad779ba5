package narrow

import (
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// Focus returns what Items does, but for the idle keys of a large schema. It also gives each word of the question
// the level of its best link to those items.
func (c *Choice) Focus(budget int, bonus Bonus) []link.Item {
	items := c.Items(budget, bonus)
	if c.small {
		return items
	}
	if c.Chances != nil {
		items = slices.DeleteFunc(items, func(item link.Item) bool { return c.idleKey(item) && (bonus == nil || bonus(item) < 10) })
	}
	for word := range c.q.Words {
		// A name that was not offered is not one that an answer leaves unused. A stored value is.
		if w := &c.q.Words[word]; w.Level != link.WholeValue {
			w.Level = link.Unlinked
			for _, item := range items {
				w.Level = max(w.Level, c.level(item, word))
			}
		}
	}
	return items
}

// Links returns how each word touches an item, or nil. In a large schema that includes the synonyms and near words
// that the item was offered for. They are kept from the question, where a guess would count as a word that was used.
func (c *Choice) Links(item link.Item) []link.Level {
	if c.Chances == nil || c.items[item] == nil {
		return c.q.Links[item]
	}
	levels := make([]link.Level, len(c.stems))
	for word, strength := range c.items[item] {
		if levels[word] = c.level(item, word); strength > 0.3 {
			levels[word] = max(levels[word], link.Near)
		}
	}
	return levels
}

// Standing returns how central a table of a large schema is, from 0 to about 1.
func (c *Choice) Standing(t *schema.Table) float64 { return c.of[t].standing }

// idleKey reports a key that the question does not name, or names only by a parent that is offered. A join needs no
// mention of it, and the model would answer "per department" with its numbers in place of the departments' names.
func (c *Choice) idleKey(item link.Item) bool {
	parent := c.of[c.of[item.Table].columns().parents[item.Column]]
	if parent == nil || slices.Contains(c.q.Taught, item) || item.Column.Kind == schema.Text && !has(c.name(item), "id") { // a code, such as a status, means something
		return false
	}
	if !slices.ContainsFunc(c.items[item], func(strength float64) bool { return strength > 0.12 }) {
		return true
	}
	return parent.Table != item.Table && len(parent.Label) > 0 && c.scores[parent] >= likely &&
		!slices.ContainsFunc(c.name(item), func(p part) bool { return !vagueWords[p.stem] && !has(parent.name, p.stem) })
}

func (e *evidence) level(item link.Item, word int) link.Level {
	if levels := e.q.Links[item]; levels != nil {
		return levels[word]
	}
	return link.Unlinked
}
