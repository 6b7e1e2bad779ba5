package pointer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"askproxy/schema"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
)

// Input is a question and some items of its schema, as the network reads them. Its positions are the question's
// words, [CLS] and [SEP], and then the items.
type Input struct {
	Texts     []*Text // the question's first
	Rows      []int32 // for each position, its place among the vectors of all the texts
	Marks     []uint8 // marksEach for each position
	Relations []uint8 // from each position to each

	question *link.Question
	items    []link.Item
	links    [][]link.Level // of each item
}

// Input takes a question of 1 to MaxWords words.
func (r *Reader) Input(q *link.Question, choice *narrow.Choice, items []link.Item) *Input {
	in := &Input{Texts: []*Text{r.questionText(q)}, question: q, items: items}
	for i := range in.firstItem() {
		in.Rows = append(in.Rows, int32(i))
	}
	starts, total := map[*Text]int{}, in.firstItem()
	for _, item := range items {
		text, vector := r.place(q.Index, item)
		if _, seen := starts[text]; !seen {
			in.Texts, starts[text], total = append(in.Texts, text), total, total+text.vectors()
		}
		in.Rows, in.links = append(in.Rows, int32(starts[text]+vector)), append(in.links, choice.Links(item))
	}
	in.mark(choice)
	in.relate()
	return in
}

func (in *Input) firstItem() int { return len(in.question.Words) + 2 }

const marksEach = 4

// Each mark is one of these plus a small number. The weights know them by value.
const (
	markNone     = 0
	markTurn     = 1  // earlier or latest
	markMention  = 3  // number, period
	markCase     = 7  // lower, capitalised, upper, quoted
	markWordLink = 11 // link.Level
	markItemLink = 19 // link.Level
	markKind     = 27 // schema.Kind
	markTable    = 39 // table or view
	markShape    = 41 // has a label, has a key of several columns
	markRole     = 45 // primary, referring, label
	markContent  = 53 // nullable, few values, the table's main date
	markStanding = 61 // of a large schema's table: marginal, middling or central
)

func bits(flags ...bool) (n uint8) {
	for i, flag := range flags {
		if flag {
			n |= 1 << i
		}
	}
	return n
}

func (in *Input) mark(choice *narrow.Choice) {
	q := in.question
	levels := make([]link.Level, len(q.Words))
	var itemMarks []uint8
	for n, item := range in.items {
		best := link.Unlinked
		for i, level := range in.links[n] {
			best, levels[i] = max(best, level), max(levels[i], level)
		}
		itemMarks = append(append(itemMarks, describe(q.Schema, choice, item, best == link.WholeName)...), markItemLink+uint8(best))
	}
	for i, w := range q.Words {
		in.Marks = append(in.Marks, markTurn+bits(w.Earlier), markMention+bits(w.Number, w.Period),
			markCase+letterCase(q, i), markWordLink+uint8(levels[i]))
	}
	in.Marks = slices.Concat(in.Marks, slices.Repeat([]uint8{markNone}, 2*marksEach), itemMarks)
}

func letterCase(q *link.Question, i int) uint8 {
	typed := q.Quote(link.Span{First: i, Last: i})
	first, _ := utf8.DecodeRuneInString(typed)
	switch {
	case q.Words[i].Quoted:
		return 3
	case !unicode.IsUpper(first) || i == 0 || q.Text == strings.ToUpper(q.Text):
		return 0
	case typed == strings.ToUpper(typed):
		return 2
	}
	return 1
}

// fewValues is the most values that a column of categories is taken to have.
const fewValues = 12

func describe(s *schema.Schema, choice *narrow.Choice, item link.Item, named bool) []uint8 {
	t, c := item.Table, item.Column
	if c == nil {
		standing := uint8(markNone)
		if choice.Chances != nil {
			standing = markStanding + bits(choice.Standing(t) > 0.35) + bits(choice.Standing(t) > 0.7)
		}
		// A view that is asked for by name is as good as a table.
		return []uint8{markTable + bits(t.View && !named), markShape + bits(len(t.Label) > 0, len(t.Primary) > 1), standing}
	}
	few := c.Enum || c.Set || c.Complete && len(c.Values) > 0 && len(c.Values) <= fewValues && int64(2*len(c.Values)) <= t.Rows
	return []uint8{
		markKind + uint8(c.Kind),
		markRole + bits(slices.Contains(t.Primary, c), s.KeyFrom(c) != nil, slices.Contains(t.Label, c)),
		markContent + bits(c.Nullable, few, c.Kind.IsDate() && c == t.MainDate()),
	}
}
