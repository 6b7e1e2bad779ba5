package narrow

import (
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// columns is what narrowing knows of a table's columns, from the first question that touches the table.
type columns struct {
	names   map[*schema.Column][]part
	parents map[*schema.Column]*schema.Table // of those that refer to one
	priors  []float64                        // how likely each is to be needed without being named
}

// usualColumns are what questions mean without saying so.
var usualColumns = stemSet("status state type total grand amount price quantity qty name title created active")

func columnsOf(x *link.Index, t *schema.Table) *columns {
	all := &columns{names: map[*schema.Column][]part{}, parents: map[*schema.Column]*schema.Table{}}
	own, seen := x.ShortName(t), map[schema.Kind]int{}
	for _, key := range x.Schema.KeysOf(t) {
		for _, c := range key.From {
			all.parents[c] = key.Parent()
		}
	}
	for _, c := range t.Columns {
		all.names[c] = weigh(x, x.Name(link.Of(c)), func(p part) float64 {
			if slices.Contains(own, p.word) {
				return 0.5
			}
			return 1
		})
		all.priors = append(all.priors, all.prior(c, seen[c.Kind]))
		seen[c.Kind]++
	}
	return all
}

// prior takes how many columns of the same kind come earlier.
func (all *columns) prior(c *schema.Column, earlier int) float64 {
	prior := 0.0
	if name := all.names[c]; !slices.ContainsFunc(name, func(p part) bool { return !usualColumns[p.stem] && !vagueWords[p.stem] }) {
		prior = 0.15
	}
	switch {
	case slices.Contains(c.Table.Label, c):
		return 0.35
	case c.Kind == schema.Opaque, c.Secret:
		return -0.3
	case all.parents[c] != nil:
		return -0.15
	case c.Kind == schema.Decimal, c.Kind == schema.Date, c.Kind == schema.DateTime:
		return max(2*prior, 0.25/float64(1+earlier))
	}
	return prior
}

// crowding is what a column loses for each likelier one of its table.
const crowding = 0.012

// columnScores returns how likely each column of a table is to be needed, if the table is. A word that
// something else explains far better does not count.
func (e *evidence) columnScores(t *table, explained []float64) []float64 {
	scores, ranked := slices.Clone(t.columns().priors), make([]int, len(t.Columns))
	main := t.MainDate()
	for i, c := range t.Columns {
		strongest := 0.0
		for word, strength := range e.items[link.Of(c)] {
			outdone := max(0, explained[word]-strength*e.weights[word]-0.3)
			strongest = max(strongest, 1.15*strength*(1+e.weights[word])-1.5*outdone)
		}
		if c == main { // "by month" names no period, and needs it
			scores[i] += 0.4
		}
		if len(e.q.Periods) > 0 && c.Kind.IsDate() {
			scores[i] += 0.25
		}
		scores[i], ranked[i] = scores[i]+strongest, i
	}
	sortBy(ranked, func(i int) float64 { return scores[i] })
	for rank, i := range ranked {
		scores[i] -= min(crowding*float64(rank), 0.9)
	}
	return scores
}
