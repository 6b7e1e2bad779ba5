// Package narrow chooses the tables and columns of a schema that a question may need. docs/databases.md says how.
package narrow

import (
	"cmp"
	"maps"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// Chances are, for some tables, the probability that an answer needs each.
type Chances map[*schema.Table]float64

// Judge gives the chances of a shortlist's tables.
type Judge func(*Shortlist) (Chances, error)

// Choice is the tables to offer with a question.
type Choice struct {
	// Chances is nil unless the schema is large.
	Chances Chances

	*evidence
	scores map[*table]float64 // at most bestScore
}

// Choose asks the judge only in a large schema.
func Choose(q *link.Question, judge Judge) (*Choice, error) {
	c := &Choice{evidence: gather(q)}
	if len(c.usual) > 0 || len(q.Words) == 0 || len(c.tables) == 0 {
		c.scores = c.usualScores()
		return c, nil
	}
	var err error
	if c.Chances, err = judge(c.shortlist()); err != nil {
		return nil, err
	}
	c.raiseNamed()
	c.scores = c.likelyScores()
	return c, nil
}

// Bonus adds what the question's words cannot tell to an item's score. One above 10 outweighs them.
type Bonus func(link.Item) float64

type scored struct {
	link.Item
	score float64
}

// Items returns at most budget tables and columns, in the schema's order, each column after its table. Bonus may be nil.
func (c *Choice) Items(budget int, bonus Bonus) []link.Item {
	tables := c.tables
	if bonus == nil {
		tables, bonus = inOrder(c.scores), func(link.Item) float64 { return 0 }
	}
	explained := c.explained()
	var ranked []scored
	for _, t := range tables {
		score, offered := c.scores[t]
		least := hopeless
		if !offered {
			score = -10
		} else if len(c.usual) > 0 {
			least = -2
		}
		offer := func(item link.Item, score float64) {
			if score += bonus(item) + 5*yes(slices.Contains(c.q.Taught, item)); score >= least {
				ranked = append(ranked, scored{item, score})
			}
		}
		offer(link.Item{Table: t.Table}, score+hopeless)
		for i, own := range c.columnScores(t, explained) {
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
