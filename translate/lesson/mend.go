package lesson

import (
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

func step(name string) plan.Action {
	return plan.Action{Word: plan.Words[slices.IndexFunc(plan.Words, func(w *plan.Word) bool { return w.Name == name })]}
}

func is(names ...string) func(plan.Action) bool {
	return func(a plan.Action) bool { return a.Word != nil && slices.Contains(names, a.Word.Name) }
}

// mend returns the plan with a term of the latest turn put in, or as it is.
func (q *Question) mend(root *plan.Node, u use) *plan.Node {
	steps, own := root.Actions(), plan.Action{Item: u.item}
	if u.err != nil || u.item.Column == nil || q.Words[u.span.First].Earlier || slices.Contains(steps, own) {
		return root
	}
	if u.item.Column.Kind != schema.Flag {
		steps = q.substitute(steps, u)
	} else if steps = q.replaceTest(steps, u); !slices.Contains(steps, own) {
		steps = q.addTest(steps, u)
	}
	if mended, err := plan.Build(steps); err == nil {
		return mended
	}
	return root
}

// substitute puts a quantity in the place of the only one that the question gives no reason for: the model's own idea
// of what the term means.
func (q *Question) substitute(steps []plan.Action, u use) []plan.Action {
	var guesses []link.Item
	for _, a := range steps {
		if c := a.Column; c != nil && q.quantity(c) && !q.named(a.Item) && !slices.Contains(guesses, a.Item) {
			guesses = append(guesses, a.Item)
		}
	}
	if len(guesses) != 1 || !q.quantity(u.item.Column) || slices.ContainsFunc(steps, is("+", "-", "*", "/")) {
		return steps
	}
	for i := range steps {
		if steps[i].Item == guesses[0] {
			steps[i].Item = u.item
		}
	}
	return steps
}

func (q *Question) quantity(c *schema.Column) bool {
	return (c.Kind == schema.Decimal || c.Kind == schema.Integer) && q.Schema.KeyFrom(c) == nil && !slices.Contains(c.Table.Primary, c)
}

// replaceTest turns a comparison with a condition's own words, such as segment = "vip", into that condition.
func (q *Question) replaceTest(steps []plan.Action, u use) []plan.Action {
	for i := 1; i+3 < len(steps); i++ {
		test, first, last := steps[i+1], steps[i+2], steps[i+3]
		spelt := first.Word == nil && first.Table == nil && u.span.First <= first.Token && last.Token <= u.span.Last
		if steps[i].Table != nil && is("=", "<>")(test) && spelt {
			steps = slices.Replace(steps, i, i+4, plan.Action{Item: u.item}, step(truth(is("=")(test))))
		}
	}
	return steps
}

func truth(holds bool) string {
	if holds {
		return "TRUE"
	}
	return "FALSE"
}

var (
	// With one of these in a question, a condition may not be meant of every row.
	hedges = strings.Fields(`not no non never none nor neither t without except excluding exclude but besides other others
		rest unless or either vs versus compare compared against whether percent percentage share proportion fraction ratio rate %`)
	beforeKey = strings.Fields("by per each")
)

// addTest adds a condition to a plan of one query, where the question can only mean it to narrow the rows.
func (q *Question) addTest(steps []plan.Action, u use) []plan.Action {
	before, holds := u.span.First-1, true
	if before > 0 && q.Words[before].Text == "-" {
		before--
	}
	for i, w := range q.Words {
		switch {
		case w.Earlier, overlap(u.span, link.Span{First: i, Last: i}):
		case i == before && (w.Text == "not" || w.Text == "non"):
			holds = false
		case slices.Contains(hedges, w.Text), i == before && slices.Contains(beforeKey, w.Text) && !q.qualifiesRows(u):
			return steps
		}
	}
	end := len(steps) - 1
	if slices.ContainsFunc(steps[:end], is("END", "UNION", "INTERSECT", "EXCEPT", "FILTERED", "PERCENT")) {
		return steps
	}
	return slices.Insert(steps, end, step("WHERE"), plan.Action{Item: u.item}, step(truth(holds)))
}

// qualifiesRows reports whether a condition ends in its table's name or stands before it: "by vip customers".
func (q *Question) qualifiesRows(u use) bool {
	levels := q.Links[link.Item{Table: u.item.Table}]
	return levels != nil && slices.Contains(levels[u.span.Last:min(u.span.Last+2, len(levels))], link.WholeName)
}
