package narrow

import (
	"slices"

	"askproxy/translate/link"
)

// A name has two words of a question together if it explains both at least this well.
const together = 0.5

// keepTablePhrase gives a word and the one before, if they name a table together, to that table and to the parents
// that it is named after: "purchase orders" does not mean sales_order, but "order items" may need it.
func (e *evidence) keepTablePhrase(i int) {
	var owners []*table
	for t, words := range e.words {
		own := e.items[link.Item{Table: t.Table}]
		if own == nil || min(own[i-1], own[i]) < together || min(max(own[i-1], own[i]), words[i]) < 0.7 {
			continue
		}
		owners = append(owners, t)
		for _, parent := range t.parents {
			if !slices.ContainsFunc(parent.name, func(p part) bool { return p.weight > 0.1 && !has(t.name, p.stem) }) {
				owners = append(owners, parent)
			}
		}
	}
	for t, words := range e.words {
		if len(owners) > 0 && !slices.Contains(owners, t) && min(words[i-1], words[i]) < together*0.8 {
			words[i-1], words[i] = words[i-1]/2, words[i]/2
		}
	}
}

// keepColumnPhrase does the like among columns: "interest rate" does not mean another table's column called rate.
func (e *evidence) keepColumnPhrase(i int) {
	found := false
	for item, own := range e.items {
		if item.Column != nil && min(own[i-1], own[i]) >= together && e.words[e.of[item.Table]][i] >= together {
			found = true
		}
	}
	for t, words := range e.words {
		own := e.items[link.Item{Table: t.Table}]
		if found && (own == nil || own[i-1]+own[i] == 0) && min(words[i-1], words[i]) < together*0.8 {
			words[i-1], words[i] = words[i-1]/2, words[i]/2
		}
	}
}
