package lesson

import (
	"slices"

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

// mend returns the plan with a term of the latest turn put right, or as it is.
func (q *Question) mend(root *plan.Node, u use) *plan.Node {
	steps := root.Actions()
	switch {
	case u.err != nil || u.item.Column == nil || q.Words[u.span.First].Earlier:
		return root
	case u.item.Column.Kind == schema.Flag:
		steps = q.condition(u).mend(steps)
	case !slices.Contains(steps, plan.Action{Item: u.item}):
		steps = q.substitute(steps, u)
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
	var bare, aggregated []int
	for i := range steps {
		switch {
		case steps[i].Item != guesses[0]:
		case isAggregate(steps[i-1]):
			aggregated = append(aggregated, i)
		default:
			bare = append(bare, i)
		}
	}
	// In "revenue from orders over 100", the test of each order is not of the term.
	if len(aggregated) == 0 {
		aggregated = bare
	}
	for _, i := range aggregated {
		steps[i].Item = u.item
	}
	return steps
}

func (q *Question) quantity(c *schema.Column) bool {
	return (c.Kind == schema.Decimal || c.Kind == schema.Integer) && q.Schema.KeyFrom(c) == nil && !slices.Contains(c.Table.Primary, c)
}
