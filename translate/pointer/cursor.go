package pointer

import (
	"slices"

	"askproxy/translate/link"
	"askproxy/translate/plan"
)

// The network scores choices: the plan's words, with room for more, and then the positions of the input.
const (
	wordChoices = 128
	noWord      = wordChoices - 1
)

// How far a partial plan has used a position.
const (
	unused  = iota
	pointed // at by a step
	touched // a word that names a pointed item, or an item whose table is in use
	uses    = 4
)

// Cursor is a partial plan, as the decoder sees it. It is immutable.
type Cursor struct {
	in     *Input
	state  *plan.State
	choice int     // the last one
	depth  int     // how many there have been
	anchor int     // the position that pointers are related to: a span's first word, or else the last item
	item   int     // the last item's position
	used   []uint8 // for each position
}

// Begin returns the cursor of an empty plan.
func (in *Input) Begin() Cursor {
	nowhere := in.firstItem() - 1
	return Cursor{in: in, state: plan.Begin(), choice: noWord, anchor: nowhere, item: nowhere, used: make([]uint8, len(in.Rows))}
}

// Choices is how many choices the network scores at each step.
func (in *Input) Choices() int { return wordChoices + len(in.Rows) }

// Choice returns the number of an action, or -1 if it points at an item that the input lacks.
func (in *Input) Choice(a plan.Action) int {
	switch {
	case a.Word != nil:
		return a.Word.ID
	case a.Table == nil:
		return wordChoices + a.Token
	case slices.Contains(in.items, a.Item):
		return wordChoices + in.firstItem() + slices.Index(in.items, a.Item)
	}
	return -1
}

func (in *Input) action(choice int) (plan.Action, bool) {
	switch position := choice - wordChoices; {
	case choice < len(plan.Words):
		return plan.Action{Word: plan.Words[choice]}, true
	case position >= in.firstItem():
		return plan.Action{Item: in.items[position-in.firstItem()]}, true
	default:
		return plan.Action{Token: position}, 0 <= position && position < len(in.question.Words)
	}
}

// Allows reports whether the grammar allows a choice next.
func (c Cursor) Allows(choice int) bool {
	action, ok := c.in.action(choice)
	return ok && c.state.Allows(action)
}

// Step is what the decoder is told of the next step: the last choice, the slot to fill, the word that the slot
// belongs to, and how many steps came before.
func (c Cursor) Step() []int32 {
	parent := noWord
	if c.state.Parent != nil {
		parent = c.state.Parent.ID
	}
	return []int32{int32(c.choice), int32(c.state.Slot), int32(parent), int32(c.depth)}
}

// AppendView appends, for each position, its relation to the anchor and how far it is used.
func (c Cursor) AppendView(view []uint8) []uint8 {
	relations := c.in.Relations[c.anchor*len(c.used):]
	for position, use := range c.used {
		view = append(view, relations[position]*uses+use)
	}
	return view
}

// Next returns the cursor after an allowed choice.
func (c Cursor) Next(choice int) Cursor {
	action, _ := c.in.action(choice)
	ended, position := c.state.Slot == plan.SpanEnd, choice-wordChoices
	c.state, c.choice, c.depth = c.state.Next(action), choice, c.depth+1
	switch {
	case action.Word != nil:
	case action.Table != nil:
		c.anchor, c.item, c.used = position, position, c.touch(action.Item)
		c.used[position] = pointed
	case ended:
		c.used = slices.Clone(c.used)
		for word := c.anchor; word <= position; word++ {
			c.used[word] = pointed
		}
		c.anchor = c.item
	default:
		c.anchor = position
	}
	return c
}

func (c Cursor) touch(item link.Item) []uint8 {
	used := slices.Clone(c.used)
	for word, level := range c.in.question.Links[item] {
		if used[word] == unused && (level == link.WholeName || level == link.PartName) {
			used[word] = touched
		}
	}
	for i, other := range c.in.items {
		if position := c.in.firstItem() + i; used[position] == unused && other.Table == item.Table {
			used[position] = touched
		}
	}
	return used
}
