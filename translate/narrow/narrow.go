// Package narrow chooses the tables and columns of a schema that a question may need.
package narrow

import (
	"cmp"
	"math"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// Items returns at most budget tables and columns, in the schema's order, each column after its table.
// Bonus adds what the question's words cannot tell to an item's score.
func Items(q *link.Question, budget int, bonus func(link.Item) float64) []link.Item {
	own, tables := relevance(q)
	var all []link.Item
	scores := map[link.Item]float64{}
	for _, t := range q.Schema.Tables {
		table := link.Item{Table: t}
		all, scores[table] = append(all, table), tables[t]+bonus(table)
		for _, c := range t.Columns {
			item := link.Of(c)
			all, scores[item] = append(all, item), min(tables[t], 2)/2+own[item]+prior(q.Schema, c)+bonus(item)
		}
	}
	ranked := slices.Clone(all)
	slices.SortStableFunc(ranked, func(a, b link.Item) int { return cmp.Compare(scores[b], scores[a]) })
	kept := map[link.Item]bool{}
	for _, item := range ranked {
		if table := (link.Item{Table: item.Table}); len(kept) < budget-1 || len(kept) < budget && kept[table] {
			kept[table], kept[item] = true, true
		}
	}
	return slices.DeleteFunc(all, func(item link.Item) bool { return !kept[item] })
}

var weights = [link.Levels]float64{link.Near: 0.3, link.PartValue: 0.3, link.PartName: 0.6, link.WholeValue: 1.2, link.WholeName: 1.5}

// relevance scores the items that the question touches, and the tables that hold them or lie beside them.
func relevance(q *link.Question) (map[link.Item]float64, map[*schema.Table]float64) {
	rivals := make([]float64, len(q.Words))
	for _, levels := range q.Links {
		for i, level := range levels {
			rivals[i] += float64(min(level, 1))
		}
	}
	own, direct := map[link.Item]float64{}, map[*schema.Table]float64{}
	for item, levels := range q.Links {
		for i, level := range levels {
			own[item] = max(own[item], weights[level]/math.Pow(max(rivals[i], 1), 0.25))
		}
		direct[item.Table] = max(direct[item.Table], own[item])
	}
	tables := map[*schema.Table]float64{}
	for t, score := range direct {
		beside := 0.0
		for _, key := range q.Schema.KeysOf(t) {
			beside = max(beside, direct[key.Other(t)])
			tables[key.Other(t)] = max(tables[key.Other(t)], score/2)
		}
		tables[t] = max(tables[t], score+own[link.Item{Table: t}]+beside/4)
	}
	return own, tables
}

// prior is how likely a column is to be needed without being named.
func prior(s *schema.Schema, c *schema.Column) float64 {
	switch {
	case slices.Contains(c.Table.Label, c), c.Kind == schema.Decimal, c.Kind == schema.Date, c.Kind == schema.DateTime:
		return 0.2
	case c.Kind == schema.Opaque, c.Secret, s.KeyFrom(c) != nil:
		return -0.2
	}
	return 0
}
