package rank

import (
	"math"
	"slices"

	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// Features is what is known of a candidate without running it.
type Features []Feature

// Feature is one measurement.
type Feature struct {
	Name  string
	Value float64
}

func featuresOf(c *Candidate, q *link.Question, rivals []*Candidate, proposals []Proposal) Features {
	total, next := 0.0, math.Inf(-1)
	for _, rival := range rivals {
		if total += math.Exp(rival.Score); rival != c {
			next = max(next, rival.Score)
		}
	}
	_, refused := Refusal(proposals, "WRITE", "OFF_TOPIC", "MISSING")
	_, incomplete := Refusal(proposals, "FOLLOW_UP")
	actions := c.Plan.Actions()
	var pointless, sideDates, unnamed, views, absent, unseen, loose int
	for i, a := range actions {
		if c := a.Column; c != nil {
			next := actions[i+1].Word // a plan never ends in a column
			pointless += count(!c.Nullable && next != nil && (next.Name == "NULL" || next.Name == "NOT_NULL"))
			sideDates += count(c.Kind.IsDate() && c != c.Table.MainDate() && q.Links[a.Item] == nil)
		}
		unnamed += count(a.Column != nil && q.Links[a.Item] == nil)
	}
	for _, t := range c.Tables {
		views += count(t.View)
	}
	for _, l := range c.Literals {
		if l.Column != nil && !stranger(q, l) {
			absent += count(l.Match == link.Unknown && l.Column.Complete && len(l.Column.Values) > 0)
			unseen += count(l.Match == link.Unknown && heldElsewhere(q, l.Span))
			loose += count(l.Match == link.Partial || l.Match == link.Loose)
		}
	}
	few := func(n int) float64 { return math.Log2(float64(1 + n)) }
	return append(cueFeatures(actions, q, usedWords(c, q)), Features{
		{"constant", 1},
		{"score", c.Score},
		{"probability", math.Exp(c.Score)},
		{"best score", max(c.Score, next)},
		{"total probability", total},
		{"weakest step", c.Weakest},
		{"steps", few(len(actions))},
		{"refusals", math.Sqrt(refused)},
		{"incomplete", incomplete},
		{"builds on a turn", float64(count(q.Words[0].Earlier))},
		{"unused periods", few(len(c.Unused.Periods))},
		{"unused numbers", few(len(c.Unused.Numbers))},
		{"unused values", few(len(c.Unused.Values))},
		{"unused names", few(len(c.Unused.Names))},
		{"unused parts of names", few(len(c.Unused.NameParts))},
		{"unused proper nouns", few(len(c.Unused.Proper))},
		{"unused other words", few(len(c.Unused.Others))},
		{"unnamed columns", few(unnamed)},
		{"unnamed side dates", few(sideDates)},
		{"tests for a NULL that cannot be", few(pointless)},
		{"absent values", few(absent)},
		{"values of other columns", few(unseen)},
		{"loose values", few(loose)},
		{"tables", few(len(c.Tables))},
		{"views", few(views)},
		{"detours", few(c.Detours)},
		{"guessed keys", float64(count(c.Guessed))},
		{"repeated clauses", few(repeats(c.Plan))},
		{"lead", min(max(c.Score-next, -3), 3)},
		{"words", few(len(q.Words))},
	}...)
}

// repeats counts the clauses of a query that say what an earlier one does.
func repeats(query *plan.Node) (n int) {
	for i, clause := range query.Args {
		n += count(slices.ContainsFunc(query.Args[:i], func(earlier *plan.Node) bool { return slices.Equal(earlier.Actions(), clause.Actions()) }))
	}
	return n
}

// stranger reports a name that the database does not hold. Finding no rows for it is an answer, not a doubt.
func stranger(q *link.Question, l plan.Literal) bool {
	words := q.Words[l.Span.First : l.Span.Last+1]
	fullName := slices.Contains(l.Column.Table.Label, l.Column) && (len(words) > 1 || len(l.Column.Table.Label) > 1)
	linked := slices.ContainsFunc(words, func(w link.Word) bool { return w.Level >= link.PartName })
	return l.Match == link.Unknown && !linked && (fullName || proper(q, l.Span.First))
}

func heldElsewhere(q *link.Question, span link.Span) bool {
	return slices.ContainsFunc(q.Words[span.First:span.Last+1], func(w link.Word) bool { return w.Level == link.WholeValue })
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
