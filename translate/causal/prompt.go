package causal

import (
	"fmt"
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/translate/causal/draft"
	"askproxy/translate/lesson"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
)

const (
	// A schema of up to wholeItems tables and columns is shown whole if it fits, so that all questions share its cache.
	wholeItems = 250
	// A larger one is narrowed for each question. Below fewItems, other parts of the prompt go first.
	narrowItems, fewItems = 110, 30
	maxMatches            = 12 // stored values
	maxListed             = 6  // values of a column that has no others
)

// brief is what a model is told. Its parts give way, least relevant first, until it fits.
type brief struct {
	*lesson.Question
	choice   *narrow.Choice
	items    []link.Item
	examples []lesson.Lesson
	bare     bool // without comments and lists of values
}

// fit returns the fullest prompt of at most limit tokens and the columns that it tells of, or none if nothing fits.
func (c *chat) fit(q *lesson.Question, choice *narrow.Choice, limit int) (prompt, []*schema.Column) {
	b := &brief{Question: q, choice: choice, items: allItems(q.Schema), examples: q.Examples}
	if len(b.items) > wholeItems {
		b.narrow(narrowItems)
	}
	for {
		if p := c.prompt(b.database(), b.request()); len(p.tokens) <= limit {
			return p, b.columns()
		}
		switch n := len(b.items); {
		case n > fewItems:
			b.narrow(max(n*3/4, fewItems))
		case len(b.examples) > 0:
			b.examples = b.examples[:len(b.examples)-1]
		case !b.bare:
			b.bare = true
		case n > 2:
			b.narrow(n * 3 / 4)
		default:
			return prompt{}, nil
		}
	}
}

func allItems(s *schema.Schema) (items []link.Item) {
	for _, t := range s.Tables {
		if items = append(items, link.Item{Table: t}); len(items) > wholeItems {
			break
		}
		for _, c := range t.Stored() {
			items = append(items, link.Of(c))
		}
	}
	return items
}

func (b *brief) narrow(budget int) {
	b.items = slices.DeleteFunc(b.choice.Items(budget, nil), func(item link.Item) bool {
		return item.Column != nil && item.Column.Formula != nil
	})
}

func (b *brief) columns() (columns []*schema.Column) {
	for _, item := range b.items {
		if item.Column == nil {
			columns = append(columns, b.columnsOf(item.Table)...)
		}
	}
	return columns
}

// columnsOf adds the keys between the chosen tables, which a plan need not name but SQL must.
func (b *brief) columnsOf(t *schema.Table) []*schema.Column {
	keys := b.keysOf(t)
	return slices.DeleteFunc(slices.Clone(t.Stored()), func(c *schema.Column) bool {
		joins := func(k *schema.Key) bool { return slices.Contains(k.From, c) || slices.Contains(k.To, c) }
		return !slices.Contains(b.items, link.Of(c)) && !slices.Contains(t.Primary, c) && !slices.ContainsFunc(keys, joins)
	})
}

func (b *brief) keysOf(t *schema.Table) []*schema.Key {
	return slices.DeleteFunc(slices.Clone(b.Schema.KeysOf(t)), func(k *schema.Key) bool {
		return !slices.Contains(b.items, link.Item{Table: k.From[0].Table}) || !slices.Contains(b.items, link.Item{Table: k.Parent()})
	})
}

// request is the part of the prompt that depends on the question, which comes last.
func (b *brief) request() string {
	var text strings.Builder
	for _, x := range slices.Backward(b.examples) {
		fmt.Fprintf(&text, "Example: %s\n%s\n\n", oneLine(x.Phrase), oneLine(x.SQL))
	}
	for _, term := range b.Terms() {
		fmt.Fprintf(&text, "For \"%s\", write exactly: %s\n", oneLine(term.Typed), oneLine(term.SQL))
	}
	for _, m := range b.Periods {
		if _, _, isYear := m.Period.Years(); !isYear || !strings.HasPrefix(m.Period.From(), "'") {
			fmt.Fprintf(&text, "A date in \"%s\" is >= %s and < %s\n", oneLine(b.Text[m.Start:m.End]), m.Period.From(), m.Period.To())
		}
	}
	if matches := b.matches(); len(matches) > 0 {
		fmt.Fprintf(&text, "Stored values: %s\n", strings.Join(matches, ", "))
	}
	latest := slices.IndexFunc(b.Words, func(w link.Word) bool { return !w.Earlier })
	if latest > 0 {
		earlier := strings.TrimSuffix(strings.TrimSpace(b.Text[:b.Words[latest].Start]), " ;")
		fmt.Fprintf(&text, "The question follows up on: %s\n", oneLine(earlier))
	}
	return text.String() + "Question: " + oneLine(b.Text[b.Words[max(latest, 0)].Start:])
}

// matches returns the stored values that the question names, as conditions.
func (b *brief) matches() (matches []string) {
	for _, c := range b.columns() {
		levels := b.Links[link.Of(c)]
		for first := 0; first < len(levels); first++ {
			if levels[first] != link.WholeValue && levels[first] != link.PartValue {
				continue
			}
			span := link.Span{First: first, Last: first}
			for span.Last+1 < len(levels) && levels[span.Last+1] == levels[first] {
				span.Last++
			}
			if value, match := b.Resolve(c, b.Quote(span)); match != link.Unknown {
				matches = append(matches, draft.Name(c.Table.Name)+"."+draft.Name(c.Name)+" = "+schema.Literal(value, b.Session.SQLMode))
			}
			first = span.Last
		}
	}
	return matches[:min(maxMatches, len(matches))]
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
