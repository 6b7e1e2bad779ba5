package draft

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/pingcap/tidb/pkg/parser/ast"

	"askproxy/guard"
	"askproxy/schema"
	"askproxy/translate/lesson"
	"askproxy/translate/link"
	"askproxy/translate/plan"
	"askproxy/translate/rank"
)

// evidence is what a query takes from its question. A plan points at the question's words; SQL has to be matched to them.
type evidence struct {
	question  *lesson.Question
	literals  []plan.Literal
	terms     []*schema.Column
	ambiguous string
	invented  int // constants that come from nowhere
}

// gather also notes the edits that give values their stored spelling, and that remove what was not asked for.
func gather(q *query, question *lesson.Question, edits edits) *evidence {
	e, parts := &evidence{question: question}, slices.DeleteFunc(q.parts(), func(p part) bool { return p.declares })
	explained := map[int]bool{} // by the bytes at which parts start
	holds := func(run []part) bool {
		for i := 0; len(run) > 0 && i+len(run) <= len(parts); i++ {
			if slices.EqualFunc(parts[i:i+len(run)], run, func(a, b part) bool { return a.Text == b.Text }) && isWhole(parts, i, i+len(run)) {
				for _, p := range parts[i : i+len(run)] {
					explained[p.Start] = true
				}
				return true
			}
		}
		return false
	}
	for _, term := range question.Terms() {
		if holds(e.partsOf(term.Probe)) {
			e.terms = append(e.terms, term.Column)
		}
	}
	for _, m := range question.Periods {
		from, to := holds(e.partsOf("SELECT ("+m.Period.From()+")")), holds(e.partsOf("SELECT ("+m.Period.To()+")"))
		if from || to || restates(parts, m.Period.From()) {
			e.literals = append(e.literals, plan.Literal{Span: question.Cover(m.Start, m.End)})
			e.ambiguous = cmp.Or(e.ambiguous, m.Ambiguous)
		}
	}
	e.unlimit(parts, edits)
	e.unround(q, explained, edits)
	for _, p := range parts {
		number, isNumber := new(big.Rat).SetString(p.Text)
		switch _, edited := edits[p.Start]; {
		case explained[p.Start], edited:
		case p.Kind == guard.Literal:
			if stored := e.text(p, q.compared[p.Start]); stored != "" {
				edits[p.Start] = schema.Literal(stored, question.Session.SQLMode)
			}
		case p.Kind == guard.Word && isNumber:
			e.number(number)
		}
	}
	return e
}

// partsOf returns the parts of the expression in SELECT (expression), or none.
func (e *evidence) partsOf(sql string) []part {
	q, err := read(sql, e.question.Schema, e.question.Session.SQLMode)
	if err != nil {
		return nil
	}
	_, last := q.field(q.outputs[0].field.Offset)
	return slices.DeleteFunc(q.parts(), func(p part) bool {
		return p.declares || p.Start <= q.tokens[1].Start || p.Start >= q.tokens[last].Start
	})
}

var (
	year  = regexp.MustCompile(`^'(\d{4})-`)
	clock = strings.Fields("curdate current_date now current_timestamp utc_date utc_timestamp")
)

// restates reports whether a query has a period in words of its own: its year if it is fixed, and otherwise the clock.
func restates(parts []part, from string) bool {
	fixed := year.FindStringSubmatch(from)
	return slices.ContainsFunc(parts, func(p part) bool {
		if fixed == nil {
			return slices.Contains(clock, p.Text)
		}
		return p.name == "" && strings.Contains(p.Text, fixed[1])
	})
}

// mentions returns where the question has a number.
func (e *evidence) mentions(value *big.Rat) (mentions []plan.Literal) {
	for _, m := range e.question.Numbers {
		typed, _ := new(big.Rat).SetString(strings.TrimPrefix(m.Value, "-"))
		if typed != nil && (typed.Cmp(value) == 0 || m.Percent && typed.Quo(typed, big.NewRat(100, 1)).Cmp(value) == 0) {
			mentions = append(mentions, plan.Literal{Span: e.question.Cover(m.Start, m.End)})
		}
	}
	return mentions
}

func (e *evidence) number(value *big.Rat) {
	mentions := e.mentions(value)
	if e.literals = append(e.literals, mentions...); mentions == nil && !slices.Contains([]string{"0", "1", "100"}, value.RatString()) {
		e.invented++
	}
}

// longestValue is the most words of a question that are tried as one stored value.
const longestValue = 6

// text finds a string in the question. If it is to equal a column, it returns the stored value that it means, if any.
func (e *evidence) text(p part, c *schema.Column) (stored string) {
	q, text := e.question, valueOf(p.Text, e.question.Session.SQLMode)
	if c == nil || c.Kind != schema.Text || c.Set {
		if span, ok := q.Find(strings.Trim(text, "%_ ")); ok {
			e.literals = append(e.literals, plan.Literal{Span: span})
		} else if c != nil && c.Yes == "" && !c.Kind.IsDate() {
			e.invented++
		}
		return ""
	}
	value, match := q.Resolve(c, text)
	if match < link.Loose {
		value, match = text, link.Unknown
	}
	span, ok := q.Find(text)
	for length := longestValue; length > 0 && !ok && match != link.Unknown; length-- {
		span, ok = q.Search(length, func(s link.Span) bool {
			meant, how := q.Resolve(c, q.Quote(s))
			return how != link.Unknown && meant == value
		})
	}
	if ok {
		e.literals = append(e.literals, plan.Literal{Span: span, Column: c, Match: match})
	} else {
		e.invented++
	}
	if value == text {
		return ""
	}
	return value
}

// valueOf returns the text that a string constant spells.
func valueOf(constant, sqlMode string) string {
	tree, _ := guard.Parse("SELECT "+constant, sqlMode)
	if s, ok := tree.(*ast.SelectStmt); ok {
		if value, ok := s.Fields.Fields[0].Expr.(ast.ValueExpr); ok {
			return value.GetString()
		}
	}
	return ""
}

func (e *evidence) features(columns []*schema.Column) rank.Features {
	unnamed := 0
	for _, c := range columns {
		isKey := slices.Contains(c.Table.Primary, c) ||
			slices.ContainsFunc(e.question.Schema.KeysOf(c.Table), func(k *schema.Key) bool { return slices.Contains(k.From, c) })
		if !isKey && e.question.Links[link.Of(c)] == nil {
			unnamed++
		}
	}
	return rank.Features{rank.Count("invented constants", e.invented).Fault(), rank.Count("unnamed columns", unnamed).Fault()}
}
