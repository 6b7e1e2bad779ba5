package narrow

import (
	"math"
	"slices"

	"askproxy/schema"
	"askproxy/translate/link"
)

// shortlisted is how many tables a judge is shown.
const shortlisted = 56

// Shortlist is what a judge is told of a question and its most promising tables. A fact is a number from 0 to about 1,
// in hundredths. The judge's weights know each by its place.
type Shortlist struct {
	Question *link.Question
	Tables   []*schema.Table

	WordFacts  []uint8 // for each word
	TableFacts []uint8 // for each table
	MatchFacts []uint8 // for each table and word
	Refers     []uint8 // for each table and table, 1 if the first has a key to the second
}

func (e *evidence) shortlist() *Shortlist {
	promises := map[*table]float64{}
	for _, t := range e.tables {
		promises[t] = e.promise(t)
	}
	// A promising table vouches for those that it joins, which may hold what no word names.
	vouched := map[*table]float64{}
	for _, t := range e.tables {
		for _, parent := range t.parents {
			vouched[t], vouched[parent] = max(vouched[t], promises[parent]), max(vouched[parent], promises[t])
		}
	}
	tables := slices.Clone(e.tables)
	sortBy(tables, func(t *table) float64 { return promises[t] + 0.15*vouched[t] })
	if tables = tables[:min(len(tables), shortlisted)]; slices.ContainsFunc(tables, e.eligible) {
		tables = slices.DeleteFunc(tables, func(t *table) bool { return !e.eligible(t) })
	}
	s := &Shortlist{Question: e.q, WordFacts: e.wordFacts()}
	for _, t := range tables {
		s.Tables, s.TableFacts, s.MatchFacts = append(s.Tables, t.Table), append(s.TableFacts, e.tableFacts(t)...), append(s.MatchFacts, e.matchFacts(t)...)
		for _, other := range tables {
			s.Refers = append(s.Refers, uint8(yes(slices.Contains(t.parents, other))))
		}
	}
	return s
}

// eligible is false for the twins that gather has dropped, or that no word touches.
func (e *evidence) eligible(t *table) bool { return !t.twin || e.words[t] != nil }

// promise is a rough score, good for a shortlist and no more.
func (e *evidence) promise(t *table) float64 {
	if !e.eligible(t) {
		return -1
	}
	promise, own := 1.3*t.standing, e.items[link.Item{Table: t.Table}]
	if e.words[t] == nil {
		return promise
	}
	most, named := 0.0, 0.0
	for i, strength := range e.words[t] {
		if promise, most = promise+0.3*strength, max(most, strength); own != nil {
			named = max(named, own[i]*e.weights[i])
		}
	}
	return promise + most + 0.7*named + 0.5*e.share(t)
}

var (
	groupingWords = schema.WordSet("by per each every")
	countingWords = schema.WordSet("many number count")
)

func (e *evidence) wordFacts() (facts []uint8) {
	words, begun := e.q.Words, false
	for i, w := range words {
		after := func(set map[string]bool) float64 {
			return yes(slices.ContainsFunc(words[max(0, i-2):i], func(w link.Word) bool { return set[w.Text] }))
		}
		facts = append(facts, hundredths(
			e.weights[i], yes(w.Content()), yes(w.Period), yes(w.Number), yes(askingWords[w.Text]), yes(w.Earlier),
			yes(link.Singular(w.Text) != w.Text), yes(i > 0 && e.q.Quote(link.Span{First: i, Last: i}) != w.Text),
			yes(begun), after(groupingWords), after(countingWords), float64(i)/float64(len(words)),
			yes(i > 0 && words[i-1].Content()), yes(i+1 < len(words) && words[i+1].Content() && !words[i+1].Period),
		)...)
		begun = begun || w.Content() && !askingWords[w.Text] && !w.Number && !w.Period
	}
	return facts
}

func (e *evidence) tableFacts(t *table) []uint8 {
	count := func(n int) float64 { return min(1.2, math.Log1p(float64(n))/3) }
	var amounts, dates int
	for _, c := range t.Columns {
		amounts, dates = amounts+int(yes(c.Kind == schema.Decimal)), dates+int(yes(c.Kind.IsDate()))
	}
	owned, above := false, 0.0 // the standing of a parent that it is named after
	for _, parent := range t.parents {
		if t.borrows(parent.head) {
			owned, above = true, max(above, parent.standing)
		}
	}
	return hundredths(
		e.share(t), yes(e.named(t)), yes(len(e.q.Periods) > 0),
		t.standing, yes(t.empty), yes(t.twin), yes(t.View), yes(len(t.apart) > 0), yes(t.draft != ""),
		yes(e.main[t.head] == t), yes(t.borrows(t.head)), yes(owned), count(len(e.q.ShortName(t.Table))),
		count(len(t.children)), count(len(t.parents)), math.Log1p(float64(max(t.Rows, 0)))/12,
		count(t.descendants), count(t.dependents), yes(e.main[t.head] != nil), above,
		count(len(t.Columns)), count(amounts), count(dates), float64(len(t.columns().parents))/float64(max(1, len(t.Columns))),
		yes(len(t.Label) > 0), yes(len(t.Primary) == 1),
	)
}

// What in a table matches a word.
const (
	byName = iota
	byKey
	byValue
	byAmount
	byDate
	byOtherColumn
	byAny // as trusted and weighed
	inName
	isHead
	inColumnName
	matchFactsEach
)

func (e *evidence) matchFacts(t *table) (facts []uint8) {
	matches := make([][matchFactsEach]float64, len(e.stems))
	for i, strength := range e.items[link.Item{Table: t.Table}] {
		matches[i][byName], matches[i][inName], matches[i][isHead] = strength, yes(has(t.name, e.stems[i])), yes(t.head == e.stems[i])
	}
	for i, strength := range e.words[t] {
		matches[i][byAny] = strength
	}
	for _, c := range t.Columns {
		for i, strength := range e.items[link.Of(c)] {
			by := e.columnMatch(c, i)
			matches[i][by] = max(matches[i][by], min(strength, 1))
			matches[i][inColumnName] = max(matches[i][inColumnName], yes(has(e.name(link.Of(c)), e.stems[i])))
		}
	}
	for _, match := range matches {
		facts = append(facts, hundredths(match[:]...)...)
	}
	return facts
}

func (e *evidence) columnMatch(c *schema.Column, word int) int {
	switch {
	case e.level(link.Of(c), word) == link.WholeValue:
		return byValue
	case e.of[c.Table].columns().parents[c] != nil || slices.Contains(c.Table.Primary, c):
		return byKey
	case c.Kind == schema.Decimal:
		return byAmount
	case c.Kind.IsDate():
		return byDate
	}
	return byOtherColumn
}

func yes(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func hundredths(facts ...float64) []uint8 {
	bytes := make([]uint8, len(facts))
	for i, fact := range facts {
		bytes[i] = uint8(math.Round(100 * min(max(fact, 0), 2.5)))
	}
	return bytes
}
