package main

import (
	"errors"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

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

// draw returns what the network is shown of an example. If it is to vary, that is other words, items and matches each time.
func draw(reader *pointer.Reader, e example, dice *rand.Rand, vary bool) (*pointer.Example, error) {
	chance := func(share float64) bool { return vary && dice.Float64() < share }
	if len(e.earlier) == 0 && e.plan != "FOLLOW_UP" && len(e.db.asked) > 9 && chance(0.025) {
		// A complete question that is mistaken for a follow-up must still inherit nothing.
		e.earlier = []string{e.db.asked[dice.IntN(len(e.db.asked))]}
	}
	if e.sql != "" && chance(0.1) {
		e.question = strings.ToLower(strings.TrimRight(e.question, "?. "))
	}
	q, root, err := e.target()
	if err == nil && !root.Word.Refusal() && chance(rewordedShare[e.sql != ""]) {
		e.question, e.source = reword(q, root, dice), e.source+", reworded"
		q, root, err = e.target()
	}
	if err != nil {
		return nil, err
	}
	choice, items, err := someItems(reader, q, root, dice)
	if err != nil {
		return nil, err
	}
	switch {
	case chance(0.1): // as when a value is not in its column's sample
		unlink(q, link.WholeValue, link.PartValue)
	case chance(0.04): // as when the question has other words for things
		unlink(q, link.WholeName, link.PartName, link.Near)
	case len(e.earlier) == 0 && chance(0.03):
		items, root = withoutColumn(q, choice, items, root)
	}
	drawn, err := reader.Input(q, choice, items).Example(root.Actions())
	if err == nil {
		drawn.Source = e.source
	}
	return drawn, err
}

// rewordedShare is by whether an example is from a public data set, whose questions keep closer to the schema's words.
var rewordedShare = map[bool]float64{true: 0.3, false: 0.1}

// someItems returns the items that a plan needs, and some others. Time goes with their number, and the likeliest
// rivals teach the most.
func someItems(reader *pointer.Reader, q *link.Question, root *plan.Node, dice *rand.Rand) (*narrow.Choice, []link.Item, error) {
	needed := map[link.Item]bool{}
	for _, a := range root.Actions() {
		needed[a.Item] = a.Table != nil
	}
	choice, err := narrow.Choose(q, unsure(reader.Judge, root, dice))
	if err != nil {
		return nil, nil, err
	}
	budgets, noise := []int{24, 32, 40, 48, 56, 64, 80, 96, pointer.MaxItems, pointer.MaxItems}, 1.0
	if choice.Chances != nil {
		budgets, noise = budgets[4:], 0.1
	}
	return choice, choice.Focus(max(budgets[dice.IntN(len(budgets))], 2*len(needed)), func(item link.Item) float64 {
		if needed[item] {
			return 100
		}
		return noise * dice.Float64()
	}), nil
}

// errJudge is the one error of a draw that is no fault of its example.
var errJudge = errors.New("the judge failed; after a change to narrowing, run make judge")

// unsure blurs a judge, which knows these questions too well, but gives the plan's tables a chance. Were one of them
// forced in with only the columns that are needed, that would give it away.
func unsure(judge narrow.Judge, root *plan.Node, dice *rand.Rand) narrow.Judge {
	return func(s *narrow.Shortlist) (narrow.Chances, error) {
		chances, err := judge(s)
		if err != nil {
			return nil, errors.Join(errJudge, err)
		}
		for _, t := range s.Tables {
			chances[t] = min(1, math.Pow(chances[t], 0.8)*math.Exp(0.8*dice.NormFloat64()))
		}
		for _, a := range root.Actions() {
			if a.Table != nil {
				chances[a.Table] = max(chances[a.Table], 0.1*dice.Float64())
			}
		}
		return chances, nil
	}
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
func withoutColumn(q *link.Question, choice *narrow.Choice, items []link.Item, root *plan.Node) ([]link.Item, *plan.Node) {
	for _, a := range slices.Backward(root.Actions()) {
		first := slices.Index(q.Links[a.Item], link.WholeName)
		if a.Column == nil || first < 0 || slices.Contains(a.Table.Label, a.Column) {
			continue
		}
		last := first
		for last+1 < len(q.Words) && q.Links[a.Item][last+1] == link.WholeName {
			last++
		}
		rest := slices.DeleteFunc(slices.Clone(items), func(item link.Item) bool { return item == a.Item })
		rivalled := slices.ContainsFunc(rest, func(item link.Item) bool {
			levels := choice.Links(item)
			return levels != nil && levels[last] != link.Unlinked
		})
		if missing, err := plan.Parse(`MISSING "`+q.Quote(link.Span{First: first, Last: last})+`"`, q); err == nil && !rivalled {
			return rest, missing
		}
	}
	return items, root
}
