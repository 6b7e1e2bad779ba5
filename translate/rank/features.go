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

	fault bool
}

// Measure is a feature as it is.
func Measure(name string, value float64) Feature { return Feature{Name: name, Value: value} }

// Count is a feature of which each further one matters less.
func Count(name string, n int) Feature { return Measure(name, math.Log2(float64(1+n))) }

// Fault marks a feature that never speaks for a candidate, though a rare one may seem to by chance.
func (f Feature) Fault() Feature {
	f.fault = true
	return f
}

// sharedFeatures are the same for all the candidates of a question.
func sharedFeatures(q *link.Question, candidates []*Candidate, proposals []Proposal) Features {
	if len(candidates) == 0 {
		return nil
	}
	total, best := 0.0, math.Inf(-1)
	for _, c := range candidates {
		total, best = total+math.Exp(c.Score), max(best, c.Score)
	}
	_, refused := Refused(proposals, Write, OffTopic, Missing)
	_, incomplete := Refused(proposals, FollowUp)
	return Features{
		Measure("constant", 1),
		Measure("best score", best),
		Measure("total probability", total),
		Measure("refusals", math.Sqrt(refused)).Fault(),
		Measure("incomplete", incomplete).Fault(),
		Measure("builds on a turn", float64(count(q.Words[0].Earlier))),
		Count("words", len(q.Words)),
	}
}

func ownFeatures(c *Candidate, q *link.Question, rivals []*Candidate) Features {
	next := math.Inf(-1)
	for _, rival := range rivals {
		if rival != c {
			next = max(next, rival.Score)
		}
	}
	var views, absent, unseen, loose int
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
	return Features{
		Measure("score", c.Score),
		Measure("probability", math.Exp(c.Score)),
		Measure("weakest step", c.Weakest),
		Measure("lead", min(max(c.Score-next, -3), 3)),
		Count("unused periods", len(c.Unused.Periods)).Fault(),
		Count("unused numbers", len(c.Unused.Numbers)).Fault(),
		Count("unused values", len(c.Unused.Values)).Fault(),
		Count("unused names", len(c.Unused.Names)).Fault(),
		Count("unused parts of names", len(c.Unused.NameParts)).Fault(),
		Count("unused proper nouns", len(c.Unused.Proper)).Fault(),
		Count("unused other words", len(c.Unused.Others)).Fault(),
		Count("absent values", absent).Fault(),
		Count("values of other columns", unseen).Fault(),
		Count("loose values", loose).Fault(),
		Count("tables", len(c.Tables)),
		Count("views", views).Fault(),
		Count("detours", c.Detours).Fault(),
		Measure("guessed keys", float64(count(c.Guessed))).Fault(),
	}
}

func planFeatures(c *Candidate, q *link.Question) Features {
	root := c.Plan
	if root == nil {
		return nil
	}
	actions := root.Actions()
	var pointless, sideDates, unnamed int
	for i, a := range actions {
		if c := a.Column; c != nil {
			next := actions[i+1].Word // a plan never ends in a column
			pointless += count(!c.Nullable && next != nil && (next.Name == "NULL" || next.Name == "NOT_NULL"))
			sideDates += count(c.Kind.IsDate() && c != c.Table.MainDate() && q.Links[a.Item] == nil)
			unnamed += count(q.Links[a.Item] == nil)
		}
	}
	return Features{
		// Label smoothing costs every step a little. What tells sure from very sure is the rest, on a scale of ratios.
		Measure("worst surprise", math.Log(0.005+max(0, -c.Weakest-0.025))),
		Measure("mean surprise", math.Log(0.002+max(0, -c.Score/float64(len(actions))-0.015))),
		Count("steps", len(actions)),
		Count("unnamed columns", unnamed).Fault(),
		Count("unnamed side dates", sideDates).Fault(),
		Count("tests for a NULL that cannot be", pointless).Fault(),
		Count("repeated clauses", repeats(root)).Fault(),
	}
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
