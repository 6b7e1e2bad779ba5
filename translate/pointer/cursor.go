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

// cursor is a partial plan, as the decoder sees it. It is immutable.
type cursor struct {
	in     *Input
	state  *plan.State
	last   int     // choice
	depth  int     // how many choices there have been
	anchor int     // the position that pointers are related to: a span's first word, or else the last item
	item   int     // the last item's position
	used   []uint8 // for each position
}

// begin returns the cursor of an empty plan.
func (in *Input) begin() cursor {
	nowhere := in.firstItem() - 1
	return cursor{in: in, state: plan.Begin(), last: noWord, anchor: nowhere, item: nowhere, used: make([]uint8, len(in.Rows))}
}

// choice returns the number of an action, or -1 if it points at an item that the input lacks.
func (in *Input) choice(a plan.Action) int {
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

// allows reports whether the grammar allows a choice next.
func (c cursor) allows(choice int) bool {
	action, ok := c.in.action(choice)
	return ok && c.state.Allows(action)
}

// step is what the decoder is told of the next step: the last choice, the slot to fill, the word that the slot
// belongs to, and how many steps came before.
func (c cursor) step() []int32 {
	parent := noWord
	if c.state.Parent != nil {
		parent = c.state.Parent.ID
	}
	return []int32{int32(c.last), int32(c.state.Slot), int32(parent), int32(c.depth)}
}

// appendView appends, for each position, its relation to the anchor and how far it is used.
func (c cursor) appendView(view []uint8) []uint8 {
	relations := c.in.Relations[c.anchor*len(c.used):]
	for position, use := range c.used {
		view = append(view, relations[position]*uses+use)
	}
	return view
}

// next returns the cursor after an allowed choice.
func (c cursor) next(choice int) cursor {
	action, _ := c.in.action(choice)
	ended, position := c.state.Slot == plan.SpanEnd, choice-wordChoices
	c.state, c.last, c.depth = c.state.Next(action), choice, c.depth+1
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

func (c cursor) touch(item link.Item) []uint8 {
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
