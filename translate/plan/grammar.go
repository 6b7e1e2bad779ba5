package plan

import (
	"askproxy/schema"
	"askproxy/translate/link"
)

// Slot is a place in a plan. It decides which actions may come next.
type Slot uint8

// The slots. The model's weights know a slot by its number, so new ones go at the end.
const (
	Start     Slot = iota
	Query          // the first clause of a query
	Clause         // a later clause, or the ending
	Related        // a clause of SOME or NO
	Output         // a Value, or ALL
	Value          // a column, a table, or a word that makes a value
	Operand        // a Value, a constant or a span
	Key            // a Value without aggregates
	Date           // a Value that can be a date
	Aggregate      // an aggregate word
	Condition      // a predicate, or the Value that a Test follows
	Test
	Count // a span, or ONE
	Span  // the first word of a span
	SpanEnd
	Table
	Column
	Item // a Table or a Column
)

// Limits that keep every plan finite in width. The search bounds its length.
const (
	maxSpan           = 24 // words
	maxQueryDepth     = 3
	maxAggregateDepth = 2 // an average of counts
)

// Action is one step of a plan: a word, a table or column, or else the question's word at Token.
type Action struct {
	Word *Word
	link.Item
	Token int
}

// State is the places that a partial plan has yet to fill, innermost first. It is immutable, so beams share it.
// The nil State is a finished plan.
type State struct {
	Slot Slot
	// Parent is the word whose argument this is. For a Clause, it is the clause before.
	Parent *Word

	queries    int // that enclose this place
	aggregates int // likewise, within its query
	first      int // of a SpanEnd: the token that began the span
	rest       *State
}

// Begin returns the state of an empty plan.
func Begin() *State { return &State{Slot: Start} }

// Allows reports whether the action can come next in a plan that can still be finished.
func (s *State) Allows(a Action) bool {
	switch {
	case a.Word != nil:
		return s.allowsWord(a.Word)
	case a.Column != nil && s.Slot == Date:
		kind := a.Column.Kind
		return kind.IsDate() || kind == schema.Time || kind == schema.Text
	case a.Column != nil:
		return s.takesValue() || s.Slot == Column || s.Slot == Item
	case a.Table != nil:
		return s.takesValue() && !s.numeric() || s.Slot == Table || s.Slot == Item
	case s.Slot == SpanEnd:
		return s.first <= a.Token && a.Token < s.first+maxSpan
	default:
		return s.Slot == Operand || s.Slot == Count || s.Slot == Span
	}
}

func (s *State) takesValue() bool {
	return s.Slot == Output || s.Slot == Value || s.Slot == Operand || s.Slot == Key || s.Slot == Condition
}

// numeric reports whether the place is an argument of arithmetic, where a row makes no sense.
func (s *State) numeric() bool {
	return s.Parent != nil && s.Parent.kind == schema.Decimal && s.Slot != Condition
}

func (s *State) allowsWord(w *Word) bool {
	switch w.class {
	case refusal, wrapper:
		return s.Slot == Start
	case clause, ending:
		return s.allowsClause(w)
	case constant:
		return s.Slot == Operand || s.Slot == Count && w.Name == "ONE" || s.Slot == Date && w.Name == "TODAY"
	case scalar, bucket:
		return s.takesValue()
	case aggregate:
		date := s.Slot == Date && w.kind == sameKind
		return (s.takesValue() || s.Slot == Aggregate || date) && s.aggregates < maxAggregateDepth
	case measure:
		return s.takesValue() && s.aggregates < maxAggregateDepth
	case special:
		if w.Name == "ALL" {
			return s.Slot == Output
		}
		return (s.takesValue() || s.Slot == Date) && (w.Name == "VIA" || s.queries < maxQueryDepth)
	case test:
		return s.Slot == Test && (w.args[len(w.args)-1] != Query || s.queries < maxQueryDepth)
	default:
		return s.Slot == Condition && s.queries < maxQueryDepth
	}
}

func (s *State) allowsClause(w *Word) bool {
	if s.Slot == Start || s.Slot == Query {
		return w.Name == "DISTINCT" || w.Name == "SELECT"
	}
	if s.Slot != Clause && s.Slot != Related {
		return false
	}
	before := s.Parent
	switch {
	case s.Slot == Related && w.Name != "WHERE" && w.Name != "OR" && w.Name != "FROM" && w.Name != "ON" && w.Name != "END":
		return false
	case before.Name == "DISTINCT":
		return w.Name == "SELECT"
	case w.Name == "OR":
		return before.rank == w.rank
	case w.Name == "PER":
		return before.Name == "LIMIT" || before == w
	case w.Name == "LIMIT", w.Name == "EVERY":
		return before.rank < w.rank
	default:
		return before.rank <= w.rank
	}
}

// Next returns the state after an action that Allows accepts.
func (s *State) Next(a Action) *State {
	next := s.rest
	push := func(slot Slot, parent *Word) {
		next = &State{Slot: slot, Parent: parent, queries: s.queries, aggregates: s.aggregates, rest: next}
	}
	w := a.Word
	switch {
	case s.Slot == Condition && (w == nil || w.class != predicate):
		push(Test, s.Parent)
	case w != nil && w.class == clause && s.Slot == Related:
		push(Related, w)
	case w != nil && w.class == clause:
		push(Clause, w)
	case w == nil && a.Table == nil && s.Slot != SpanEnd:
		push(SpanEnd, s.Parent)
		next.first = a.Token
	}
	if w == nil {
		return next
	}
	for i := len(w.args) - 1; i >= 0 && (i > 0 || w.class != test); i-- {
		push(w.args[i], w)
		switch {
		case next.Slot == Query && w.class != ending, next.Slot == Related:
			next.queries, next.aggregates = s.queries+1, 0
		case next.Slot == Key, next.Slot == Condition && w.class == measure:
			next.aggregates = maxAggregateDepth
		case w.class == aggregate:
			next.aggregates++
		}
	}
	return next
}
