// Package narrow chooses the tables and columns of a schema that a question may need. docs/databases.md says how.
package narrow

import (
	"cmp"
	"maps"
	"slices"

	"askproxy/translate/link"
)

type scored struct {
	link.Item
	score float64
}

// Items returns at most budget tables and columns, in the schema's order, each column after its table.
// Bonus, if not nil, adds what the question's words cannot tell to an item's score. One above 10 outweighs them.
func Items(q *link.Question, budget int, bonus func(link.Item) float64) []link.Item {
	return gather(q).choose(budget, bonus)
}

func (e *evidence) choose(budget int, bonus func(link.Item) float64) []link.Item {
	tables := e.tables
	if bonus == nil {
		tables, bonus = inOrder(e.scores), func(link.Item) float64 { return 0 }
	}
	var ranked []scored
	for _, t := range tables {
		score, offered := e.scores[t]
		if !offered {
			score = -5
		}
		least := hopeless
		if offered && len(e.usual) > 0 {
			least = -2
		}
		offer := func(item link.Item, score float64) {
			if score += bonus(item); score >= least {
				ranked = append(ranked, scored{item, score})
			}
		}
		offer(link.Item{Table: t.Table}, score+0.5)
		for i, own := range e.columnScores(t) {
			offer(link.Of(t.Columns[i]), score/2+own)
		}
	}
	return best(ranked, budget)
}

// best keeps the items that score highest, each with its table.
func best(offered []scored, budget int) []link.Item {
	ranked, kept := slices.Clone(offered), map[link.Item]bool{}
	sortBy(ranked, func(s scored) float64 { return s.score })
	for _, s := range ranked {
		if table := (link.Item{Table: s.Table}); len(kept) < budget-1 || len(kept) < budget && (kept[table] || s.Column == nil) {
			kept[table], kept[s.Item] = true, true
		}
	}
	var items []link.Item
	for _, s := range offered {
		for _, item := range []link.Item{{Table: s.Table}, s.Item} {
			if kept[item] {
				items, kept[item] = append(items, item), false
			}
		}
	}
	return items
}

func inOrder[V any](tables map[*table]V) []*table {
	return slices.SortedFunc(maps.Keys(tables), func(a, b *table) int { return cmp.Compare(a.order, b.order) })
}

// sortBy sorts by falling score, and keeps the order of equals.
func sortBy[T any](list []T, score func(T) float64) {
	slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(score(b), score(a)) })
}
