package narrow

import (
	"math"
	"slices"

	"askproxy/schema"
)

// Scores of tables.
const (
	bestScore = 2.0
	likely    = 1.7 // from here on, what a table explains is explained
	between   = 1.2 // on the way from the likeliest to a likely one
	hopeless  = 0.5 // below this, a table or a column is left out of a large schema
)

// Limits on the tables of a large schema.
const (
	maxTables   = 10
	minTables   = 3
	maxJoined   = 4 // whose ways to the likeliest are offered too
	leastChance = 0.01
	maxUnusual  = 3 // beside the usual ones
)

// usualScores offers the usual tables, and others only for a word that they explain far better.
func (e *evidence) usualScores() map[*table]float64 {
	scores, best := map[*table]float64{}, make([]float64, len(e.stems))
	touch := func(t *table) float64 { return slices.Max(append([]float64{0}, e.words[t]...)) }
	for _, t := range e.usual {
		neighbours := 0.0
		for _, other := range slices.Concat(t.parents, t.children) {
			neighbours = max(neighbours, touch(other))
		}
		scores[t] = min(bestScore, t.standing/2+2*touch(t)+0.4*neighbours)
		raise(best, e.words[t])
	}
	others := slices.DeleteFunc(inOrder(e.words), func(t *table) bool {
		_, usual := scores[t]
		return usual || !e.standsOut(t, best)
	})
	sortBy(others, e.promise)
	for _, t := range others[:min(len(others), maxUnusual)] {
		scores[t] = likely
	}
	for _, item := range e.q.Taught {
		scores[e.of[item.Table]] = bestScore
	}
	return scores
}

// raiseNamed overrules the judge, which has seen few requests for a view or a copy, and no taught term.
func (c *Choice) raiseNamed() {
	for t := range c.words {
		if t.twin && c.named(t) {
			c.Chances[t.Table] = max(c.Chances[t.Table], 0.5)
		}
	}
	for _, item := range c.q.Taught {
		c.Chances[item.Table] = max(c.Chances[item.Table], 0.95)
	}
}

// likelyScores offers the tables with the best chances, and those that join them.
// The less likely one is, the fewer of its columns come with it.
func (c *Choice) likelyScores() map[*table]float64 {
	chances := map[*table]float64{}
	for t, chance := range c.Chances {
		chances[c.of[t]] = max(chance, 1e-9)
	}
	ranked, scores := inOrder(chances), map[*table]float64{}
	sortBy(ranked, func(t *table) float64 { return chances[t] })
	for i, t := range ranked[:min(len(ranked), maxTables)] {
		if share := chances[t] / chances[ranked[0]]; i < minTables || share >= leastChance {
			scores[t] = bestScore + 0.2*math.Log(max(share, leastChance))
		}
	}
	for i := 1; i < min(len(ranked), maxJoined) && scores[ranked[i]] >= likely; i++ {
		join, _ := c.q.Schema.Join([]*schema.Table{ranked[0].Table, ranked[i].Table}, nil) // empty if there is no way
		for _, t := range join.Tables {
			scores[c.of[t]] = max(scores[c.of[t]], between)
		}
	}
	return scores
}

// explained returns how well the likely tables explain each word.
func (c *Choice) explained() []float64 {
	explained := make([]float64, len(c.stems))
	for t, score := range c.scores {
		if score >= likely {
			raise(explained, c.words[t])
		}
	}
	return explained
}
