package lesson

import (
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// condition is what the words of a question say of a term that is true or false.
type condition struct {
	use
	negated bool // by the word before it
	doubted bool // another word may negate it
	narrows bool // it can only be meant of every row that the answer reads
}

var (
	negations = strings.Fields(`not no non never none nor neither t without except excluding exclude but besides other others
		rest unless vs versus compare compared against`)
	hedges   = strings.Fields("or either whether if percent percentage share proportion fraction ratio rate %")
	keyWords = strings.Fields("by per each")
)

func (q *Question) condition(u use) condition {
	c, before := condition{use: u, narrows: true}, u.span.First-1
	if before > 0 && slices.Contains([]string{"-", "a", "an"}, q.Words[before].Text) {
		before--
	}
	for i, w := range q.Words {
		switch {
		case w.Earlier, overlap(u.span, link.Span{First: i, Last: i}):
		case i == before && (w.Text == "not" || w.Text == "non"):
			c.negated = true
		case slices.Contains(negations, w.Text):
			c.doubted, c.narrows = true, false
		case slices.Contains(hedges, w.Text), i == before && slices.Contains(keyWords, w.Text) && !q.qualifiesRows(u):
			c.narrows = false
		case i >= before && i <= u.span.Last+2 && (w.Text == "and" || w.Text == ","): // "orders and late orders"
			c.narrows = false
		}
	}
	if slices.ContainsFunc(q.uses, func(other use) bool {
		return other.entry == u.entry && other.span != u.span && !q.Words[other.span.First].Earlier
	}) {
		c.doubted, c.narrows = true, false
	}
	return c
}

// qualifiesRows reports whether a condition ends in its table's name or stands before it: "by vip customers".
func (q *Question) qualifiesRows(u use) bool {
	levels := q.Links[link.Item{Table: u.item.Table}]
	return levels != nil && slices.Contains(levels[u.span.Last:min(u.span.Last+2, len(levels))], link.WholeName)
}

var (
	isTruth     = is("TRUE", "FALSE")
	isCount     = is("COUNT", "COUNT_DISTINCT", "SUM")
	isAggregate = is("COUNT", "COUNT_DISTINCT", "SUM", "AVG", "MIN", "MAX", "LIST")
)

func truth(holds bool) plan.Action {
	if holds {
		return step("TRUE")
	}
	return step("FALSE")
}

func (c condition) mend(steps []plan.Action) []plan.Action {
	own := plan.Action{Item: c.item}
	steps = c.settleTests(c.replaceSpelling(steps))
	if !c.narrows || slices.ContainsFunc(steps[:len(steps)-1], is("END", "UNION", "INTERSECT", "EXCEPT", "FILTERED", "PERCENT", "VIA")) {
		return steps
	}
	if steps = c.replaceNouns(steps); slices.Contains(steps, own) {
		return steps
	}
	return slices.Insert(steps, len(steps)-1, step("WHERE"), own, truth(!c.negated))
}

// replaceSpelling turns a comparison with the term's own words, such as segment = "vip", into the term.
func (c condition) replaceSpelling(steps []plan.Action) []plan.Action {
	for i := 1; i+3 < len(steps); i++ {
		test, first, last := steps[i+1], steps[i+2], steps[i+3]
		spelt := first.Word == nil && first.Table == nil && c.span.First <= first.Token && last.Token <= c.span.Last
		if steps[i].Table != nil && is("=", "<>")(test) && spelt {
			steps = slices.Replace(steps, i, i+4, plan.Action{Item: c.item}, truth(is("=")(test)))
		}
	}
	return steps
}

// settleTests makes each test of the term true or false as the question has it, where that is plain.
func (c condition) settleTests(steps []plan.Action) []plan.Action {
	negatedWhole := slices.ContainsFunc(steps, is("NO", "NOT_IN", "EXCEPT"))
	once := count(steps, func(a plan.Action) bool { return a.Item == c.item }) == 1
	for i := 1; i < len(steps); i++ {
		switch {
		case steps[i-1].Item != c.item || !is("TRUE", "FALSE", "NULL", "NOT_NULL")(steps[i]):
		case !c.doubted && !negatedWhole && once:
			steps[i] = truth(!c.negated)
		case is("NOT_NULL")(steps[i]), is("NULL")(steps[i]) && negatedWhole && !c.negated:
			steps[i] = truth(true)
		}
	}
	return steps
}

// replaceNouns takes the term out where the model has it for the rows that meet it: "list the whales", "the most whales".
func (c condition) replaceNouns(steps []plan.Action) []plan.Action {
	rows := plan.Action{Item: link.Item{Table: c.item.Table}}
	for i := len(steps) - 2; i > 0; i-- {
		switch before := steps[i-1]; {
		case steps[i].Item != c.item:
		case isCount(before) && count(steps, isAggregate) == 1:
			steps[i-1], steps[i] = step("COUNT"), rows
		case is("SELECT")(before) && (slices.Contains(steps, rows) || slices.ContainsFunc(steps, isAggregate) || slices.ContainsFunc(steps, isMeasure)):
			steps, i = slices.Delete(steps, i-1, i+1), i-1
		case is("SELECT")(before):
			steps[i] = rows
		case is("DESC")(before) && steps[1].Table != c.item.Table:
			steps = slices.Replace(steps, i, i+1, step("COUNT"), rows)
		}
	}
	return steps
}

func count(steps []plan.Action, test func(plan.Action) bool) (n int) {
	for _, a := range steps {
		if test(a) {
			n++
		}
	}
	return n
}

func isMeasure(a plan.Action) bool {
	return a.Column != nil && a.Column.Formula != nil && a.Column.Formula.Measure()
}

// misusesCondition reports whether a plan does anything with a taught condition but test, show, count or group by it.
func misusesCondition(root *plan.Node) bool {
	steps := root.Actions()
	for i, a := range steps {
		if c := a.Column; c != nil && c.Formula != nil && c.Kind == schema.Flag {
			if before := steps[i-1]; !isTruth(steps[i+1]) && !isCount(before) && !is("SELECT", "GROUP", "PER", "AVG")(before) {
				return true
			}
		}
	}
	return false
}
