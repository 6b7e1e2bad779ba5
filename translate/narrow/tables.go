package narrow

import (
	"maps"
	"slices"

	"askproxy/translate/link"
)

// Scores of tables.
const (
	bestScore    = 2.0 // in the best cover
	gapWeight    = 6.0 // is lost for each word that a table's cover explains less than the best
	betweenScore = 1.4 // on the way between two tables of the best cover
	hopeless     = 0.5 // below this, a table or a column is left out of a large schema
	maxTables    = 8   // of a large schema, unless the best cover has more
)

// tableScores returns the tables to offer, and the best cover.
func (e *evidence) tableScores() (map[*table]float64, cover) {
	scores, covers := map[*table]float64{}, e.covers()
	offer := func(score float64, tables ...*table) {
		for _, t := range tables {
			scores[t] = max(scores[t], score)
		}
	}
	for _, c := range covers {
		offer(bestScore-gapWeight*(covers[0].score-c.score), c.tables...)
	}
	best := cover{explained: make([]float64, len(e.stems))}
	if len(covers) > 0 {
		best = covers[0]
	}
	offer(betweenScore, best.between...)
	for t, score := range e.around(best) {
		offer(score, t)
	}
	e.dropHopeless(scores)
	for _, t := range e.usual {
		offer(t.standing/2+slices.Max(append([]float64{0}, e.words[t]...)), t)
	}
	for t := range e.words {
		if t.twin && e.named(t) {
			offer(betweenScore, t)
		}
	}
	return scores, best
}

// rankingWords imply a measure, which may be in another table: "our best customers".
var rankingWords = stemSet("best worst top biggest largest busiest")

// lacking is how much of some word a cover leaves unexplained, from 0 to 0.8.
func (e *evidence) lacking(c cover) (most float64) {
	if !slices.ContainsFunc(c.tables, func(t *table) bool { return len(t.Columns) > 4 }) { // lists of names hold no facts
		most = 0.25
	}
	for i, weight := range e.weights {
		if most = max(most, weight*(weight*0.8-c.explained[i])); rankingWords[e.stems[i]] {
			most = max(most, 0.15)
		}
	}
	return most
}

// around scores the tables near the best cover. Those that the question touches may be what it means, and any may
// hold what the cover leaves unexplained. With no cover, the central tables are the best guess.
func (e *evidence) around(best cover) map[*table]float64 {
	scores, lacking := map[*table]float64{}, e.lacking(best)
	for i := 0; best.tables == nil && i < len(e.tables); i++ {
		if t := e.tables[i]; !t.twin {
			scores[t] = hopeless + t.standing
		}
	}
	for _, from := range best.tables {
		for t, path := range reach(from) {
			if path.length == 0 || path.length > 2 || t.empty || t.twin || len(t.apart) > 0 {
				continue
			}
			score := min(2*lacking, 0.6) + 0.4*t.standing + e.touch(t, from, path.up) - 0.2*float64(path.length-1)
			scores[t] = max(scores[t], min(score, betweenScore))
		}
	}
	return scores
}

// touch is how well a table explains some word. A child has its parent's name in its own or in a key, which says nothing.
func (e *evidence) touch(t, beside *table, parent bool) (best float64) {
	taken := e.items[link.Item{Table: beside.Table}]
	for i, strength := range e.words[t] {
		if taken == nil || taken[i] == 0 || parent && strength > 0.6*e.weights[i] {
			best = max(best, strength)
		}
	}
	return max(0, 1.3*best-0.15)
}

func (e *evidence) dropHopeless(scores map[*table]float64) {
	ranked := inOrder(scores)
	sortBy(ranked, func(t *table) float64 { return scores[t] })
	least := hopeless
	if len(e.usual) > 0 {
		least = bestScore
	}
	maps.DeleteFunc(scores, func(t *table, score float64) bool {
		many := score < bestScore && !slices.Contains(ranked[:min(len(ranked), maxTables)], t)
		return (score < least || many) && !slices.Contains(e.usual, t)
	})
}
