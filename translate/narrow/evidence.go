package narrow

import (
	"maps"
	"math"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// askingWords say how to ask more often than what about. Other forms do not: "takings", "shares".
var askingWords = schema.WordSet(`total number count many much average avg mean sum most least top best worst highest lowest largest
	biggest smallest max maximum min minimum per name first last more less fewer than over under above below between not no
	never without only also but still ever yet so far up out off one two time date day week month year when where who
	make made place got use take took come came go put need currently now different distinct percent percentage share id
	amount value people numbers totals names times dates days weeks months years amounts values used uses using makes placed gets
	takes comes goes went often currently right left about why rate want wants big long new latest`)

// evidence is what speaks for each table.
type evidence struct {
	*matches
	weights []float64            // of the words
	words   map[*table][]float64 // how well a table or one of its columns explains each, times its weight
}

func gather(q *link.Question) *evidence {
	e := &evidence{matches: match(q), words: map[*table][]float64{}}
	for item, strengths := range e.items {
		e.credit(item, strengths, 1)
		if item.Column == nil || slices.Max(strengths) < 0.6*referringWorth || has(e.name(item), "by") {
			continue
		}
		// A key's name is a name for its parent too: "origin" for the airport of origin_id.
		if parent := e.of[item.Table].columns().parents[item.Column]; parent != nil && !e.of[item.Table].empty {
			e.credit(link.Item{Table: parent}, strengths, 0.8/referringWorth)
		}
	}
	e.weighWords()
	e.dropTwins()
	return e
}

// credit counts an item's matches for its table.
func (e *evidence) credit(item link.Item, strengths []float64, worth float64) {
	t := e.of[item.Table]
	if e.words[t] == nil {
		e.words[t] = make([]float64, len(strengths))
	}
	worth *= e.trust(t, item.Column == nil)
	for i, strength := range strengths {
		if item.Column == nil && askingWords[e.q.Words[i].Text] && has(t.name, e.stems[i]) { // as in share_account
			strength *= 1.7
		}
		e.words[t][i] = max(e.words[t][i], strength*worth)
	}
}

// trust discounts a match with a table that few questions mean.
func (e *evidence) trust(t *table, ownName bool) float64 {
	trust := 1.0
	if len(t.apart) > 0 && !e.named(t) || t.draft != "" && e.said[t.draft] == nil {
		trust = 0.65
	}
	if !ownName { // among many columns, one matches by chance
		trust /= 1 + 0.1*math.Log(max(float64(len(t.Columns))/20, 1))
	}
	switch {
	case t.empty && ownName:
		return 0.55 * trust
	case t.empty:
		return 0.3 * trust
	}
	return trust
}

// weighWords counts a word for less the more tables explain it.
func (e *evidence) weighWords() {
	for i, w := range e.q.Words {
		rivals := 0.0
		for _, words := range e.words {
			rivals += math.Ceil(min(words[i], 1))
		}
		weight := 1 / (1 + 0.06*math.Log(max(rivals, 1)))
		if w.Period || w.Number || !w.Content() || askingWords[e.q.Words[i].Text] {
			weight *= 0.4
		}
		e.weights = append(e.weights, weight)
		for _, words := range e.words {
			words[i] *= weight
		}
	}
}

// dropTwins forgets the twins that do not stand out.
func (e *evidence) dropTwins() {
	best := make([]float64, len(e.stems))
	for t, words := range e.words {
		if !t.twin {
			raise(best, words)
		}
	}
	maps.DeleteFunc(e.words, func(t *table, _ []float64) bool { return t.twin && !e.standsOut(t, best) })
}

// standsOut reports a twin that is named, or a table that explains some word far better than the best of its rivals.
func (e *evidence) standsOut(t *table, best []float64) bool {
	for i, strength := range e.words[t] {
		if strength > 1 || strength > 0.25+1.5*best[i] {
			return true
		}
	}
	return t.twin && e.named(t)
}

func raise(best, strengths []float64) {
	for i, strength := range strengths {
		best[i] = max(best[i], strength)
	}
}
