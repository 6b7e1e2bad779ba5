package main

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"

	"askproxy/translate/link"
	"askproxy/translate/narrow"
	"askproxy/translate/plan"
	"askproxy/translate/pointer"
)

// target returns the question and its plan.
func (e example) target() (*link.Question, *plan.Node, error) {
	q := e.db.index.Read(e.question, e.earlier...)
	if len(q.Words) == 0 || len(q.Words) > pointer.MaxWords/2 {
		return nil, nil, errors.New("the question is too long to be worth its time")
	}
	convert, text := plan.Parse, e.plan
	if e.sql != "" {
		convert, text = plan.FromSQL, e.sql
	}
	root, err := convert(text, q)
	if err == nil && !root.Word.Refusal() {
		_, err = plan.Render(root, q, "")
	}
	return q, root, err
}

// draw varies what the network is shown with an example: which other items, and which matches.
func draw(reader *pointer.Reader, e example, dice *rand.Rand) (*pointer.Example, error) {
	if len(e.earlier) == 0 && e.plan != "FOLLOW_UP" && len(e.db.asked) > 9 && dice.Float64() < 0.025 {
		// A complete question that is mistaken for a follow-up must still inherit nothing.
		e.earlier = []string{e.db.asked[dice.IntN(len(e.db.asked))]}
	}
	q, root, err := e.target()
	if err != nil {
		return nil, err
	}
	actions := root.Actions()
	needed := map[link.Item]bool{}
	for _, a := range actions {
		needed[a.Item] = a.Table != nil
	}
	// Time goes with the number of items, and the likeliest rivals teach the most.
	budget := []int{24, 28, 32, 32, 36, 40, 48, 56, 72, 110}[dice.IntN(10)]
	items := narrow.Items(q, max(budget, 2*len(needed)), func(item link.Item) float64 {
		if needed[item] {
			return 100
		}
		return dice.Float64()
	})
	switch chance := dice.Float64(); {
	case chance < 0.1: // as when a value is not in its column's sample
		unlink(q, link.WholeValue, link.PartValue)
	case chance < 0.14: // as when the question has other words for things
		unlink(q, link.WholeName, link.PartName, link.Near)
	case chance < 0.17 && len(e.earlier) == 0:
		items, actions = withoutColumn(q, items, actions)
	}
	return reader.Input(q, items).Example(actions)
}

func unlink(q *link.Question, levels ...link.Level) {
	for row := range maps.Values(q.Links) {
		for i, level := range row {
			if slices.Contains(levels, level) {
				row[i] = link.Unlinked
			}
		}
	}
}

// withoutColumn hides a column that the plan needs and that alone matches its words, which makes those words MISSING.
func withoutColumn(q *link.Question, items []link.Item, actions []plan.Action) ([]link.Item, []plan.Action) {
	for _, a := range slices.Backward(actions) {
		first := slices.Index(q.Links[a.Item], link.WholeName)
		if a.Column == nil || first < 0 || slices.Contains(a.Table.Label, a.Column) {
			continue
		}
		last := first
		for last+1 < len(q.Words) && q.Links[a.Item][last+1] == link.WholeName {
			last++
		}
		rest := slices.DeleteFunc(slices.Clone(items), func(item link.Item) bool { return item == a.Item })
		rivalled := slices.ContainsFunc(rest, func(item link.Item) bool { return q.Links[item] != nil && q.Links[item][last] != link.Unlinked })
		if missing, err := plan.Parse(`MISSING "`+q.Quote(link.Span{First: first, Last: last})+`"`, q); err == nil && !rivalled {
			return rest, missing.Actions()
		}
	}
	return items, actions
}
