package lesson

import (
	"slices"
	"strings"

	"askproxy/translate/link"
	"askproxy/translate/plan"
	"askproxy/translate/rank"
)

// Heed mends the proposals that miss a term in a way that has one remedy. If any then uses every term, it drops the
// queries that do not.
func (q *Question) Heed(proposals []rank.Proposal, sqlMode string) []rank.Proposal {
	if len(q.uses) == 0 {
		return proposals
	}
	var refusals, heeding []rank.Proposal
	for _, p := range proposals {
		if p.Plan.Word.Refusal() {
			refusals = append(refusals, p)
			continue
		}
		for _, u := range q.uses {
			p.Plan = q.mend(p.Plan, u)
		}
		if rendering, err := plan.Render(p.Plan, q.Question, sqlMode); err == nil && q.Missed(rendering) == "" {
			heeding = append(heeding, p)
		}
	}
	if len(heeding) == 0 {
		return proposals
	}
	return append(heeding, refusals...)
}

// Missed returns a term of the latest turn that a query does not use, as it was typed, or nothing.
// An earlier turn's terms are not held to, because a follow-up may replace them.
func (q *Question) Missed(r *plan.Rendering) string {
	for _, u := range q.uses {
		if !q.Words[u.span.First].Earlier && !q.usedBy(r, u) {
			return u.typed
		}
	}
	return ""
}

func (q *Question) usedBy(r *plan.Rendering, u use) bool {
	switch {
	case u.err != nil, slices.ContainsFunc(r.Literals, func(l plan.Literal) bool { return overlap(l.Span, u.span) }):
		return false
	case u.item.Column != nil:
		return slices.Contains(r.Columns, u.item.Column)
	}
	for _, key := range q.Schema.KeysOf(u.item.Table) { // orders.customer_id can stand for its customer
		if key.Parent() == u.item.Table && slices.Contains(r.Columns, key.From[0]) {
			return true
		}
	}
	return slices.Contains(r.Tables, u.item.Table)
}

// Reading returns a query's reading, followed by the terms that it uses.
func (q *Question) Reading(r *plan.Rendering) string {
	var terms []string
	for _, u := range q.uses {
		if q.usedBy(r, u) {
			terms = append(terms, u.Phrase)
		}
	}
	for _, c := range r.Columns {
		if c.Formula != nil {
			terms = append(terms, c.Formula.Term)
		}
	}
	if len(terms) == 0 {
		return r.Reading
	}
	slices.Sort(terms)
	return r.Reading + ` (as taught: "` + strings.Join(slices.Compact(terms), `", "`) + `")`
}

// named reports whether any word of the question names an item, or a part of it.
func (q *Question) named(item link.Item) bool {
	return slices.ContainsFunc(q.Links[item], func(l link.Level) bool { return l != link.Unlinked })
}
