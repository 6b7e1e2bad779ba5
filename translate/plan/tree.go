package plan

import (
	"errors"
	"fmt"
	"slices"

	"askproxy/translate/link"
)

// Node is a plan as a tree: a word with its arguments, a table or column, a span, or else a query, whose Args are
// its clauses.
type Node struct {
	Word *Word
	link.Item
	Span *link.Span
	Args []*Node
}

func node(name string, args ...*Node) *Node { return &Node{Word: byName[name], Args: args} }

func (n *Node) is(name string) bool { return n.Word != nil && n.Word.Name == name }

func (n *Node) in(c class) bool { return n.Word != nil && n.Word.class == c }

func (n *Node) isQuery() bool { return n.Word == nil && n.Table == nil && n.Span == nil }

func (n *Node) isTable() bool { return n.Table != nil && n.Column == nil }

// clauses returns the first argument of each of a query's clauses of one name.
func (n *Node) clauses(name string) []*Node {
	var found []*Node
	for _, c := range n.Args {
		if c.is(name) {
			found = append(found, c.Args[0])
		}
	}
	return found
}

func (n *Node) has(name string) bool {
	return slices.ContainsFunc(n.Args, func(c *Node) bool { return c.is(name) })
}

// depth is how many aggregates are nested in a value. Those of a subquery do not count.
func (n *Node) depth() int {
	deepest := 0
	for _, arg := range n.Args {
		if !arg.isQuery() {
			deepest = max(deepest, arg.depth())
		}
	}
	if n.in(aggregate) {
		deepest++
	}
	return deepest
}

// constant reports whether a value is the same for every row.
func (n *Node) constant() bool { return n.depth() == 0 && len(mentions(n, nil)) == 0 }

// walk visits a plan's nodes, outside its subqueries, until visit says not to go deeper.
func (n *Node) walk(visit func(*Node) bool) {
	if !visit(n) {
		return
	}
	for _, arg := range n.Args {
		if !arg.isQuery() {
			arg.walk(visit)
		}
	}
}

// holds reports whether a node that walk reaches meets a test.
func (n *Node) holds(test func(*Node) bool) bool {
	found := false
	n.walk(func(n *Node) bool {
		found = found || test(n)
		return !found
	})
	return found
}

func (n *Node) equal(other *Node) bool { return slices.Equal(n.Actions(), other.Actions()) }

// Actions lists the steps that write the plan.
func (n *Node) Actions() []Action { return n.appendTo(nil) }

func (n *Node) appendTo(actions []Action) []Action {
	args := n.Args
	switch {
	case n.Span != nil:
		return append(actions, Action{Token: n.Span.First}, Action{Token: n.Span.Last})
	case n.Table != nil:
		return append(actions, Action{Item: n.Item})
	case n.in(test):
		actions, args = append(args[0].appendTo(actions), Action{Word: n.Word}), args[1:]
	case n.Word != nil:
		actions = append(actions, Action{Word: n.Word})
	}
	for _, arg := range args {
		actions = arg.appendTo(actions)
	}
	return actions
}

// Build makes the tree of a plan, and checks it against the grammar. Clauses are put in order, and queries that are
// still open at the end are closed.
func Build(actions []Action) (*Node, error) {
	b := builder{rest: actions}
	root := b.read(Start)
	if b.err == nil && len(b.rest) > 0 {
		b.err = errors.New("the plan goes on after its end")
	}
	if b.err != nil {
		return nil, b.err
	}
	return root, root.check()
}

func (n *Node) check() error {
	state := Begin()
	for i, action := range n.Actions() {
		if state == nil || !state.Allows(action) {
			return fmt.Errorf("the grammar does not allow step %d of the plan", i+1)
		}
		state = state.Next(action)
	}
	return nil
}

type builder struct {
	rest []Action
	err  error
}

func (b *builder) take() Action {
	if len(b.rest) == 0 {
		b.err = errors.New("the plan ends too soon")
		return Action{}
	}
	action := b.rest[0]
	b.rest = b.rest[1:]
	return action
}

func (b *builder) read(slot Slot) *Node {
	if slot == Query || slot == Related || slot == Start && len(b.rest) > 0 && b.rest[0].Word != nil && b.rest[0].Word.class == clause {
		return b.query()
	}
	action := b.take()
	n := &Node{Word: action.Word, Item: action.Item}
	switch {
	case b.err != nil:
		return n
	case n.Word != nil:
		b.arguments(n)
	case n.Table == nil:
		n.Span = &link.Span{First: action.Token, Last: b.take().Token}
	}
	if slot != Condition || n.in(predicate) {
		return n
	}
	n = &Node{Word: b.take().Word, Args: []*Node{n}}
	if !n.in(test) {
		b.err = errors.New("a condition lacks its comparison")
		return n
	}
	b.arguments(n)
	return n
}

func (b *builder) arguments(n *Node) {
	for _, slot := range n.Word.args[len(n.Args):] {
		n.Args = append(n.Args, b.read(slot))
	}
}

func (b *builder) query() *Node {
	query := &Node{}
	for b.err == nil {
		next := node("END")
		if len(b.rest) > 0 {
			next = b.read(Clause)
		}
		if !next.in(clause) && !next.in(ending) {
			b.err = errors.New("a value stands where a clause should")
			break
		}
		query.Args = append(query.Args, next)
		if next.in(ending) {
			query.sortClauses()
			break
		}
	}
	return query
}

func (n *Node) sortClauses() {
	slices.SortStableFunc(n.Args, func(a, b *Node) int { return a.Word.rank - b.Word.rank })
}
