package schema

import (
	"cmp"
	"slices"
	"strings"
)

// byKin is target by what the name of c's own table and the declared keys say, which is surer than a stranger's
// primary key of the same name.
func (in *inference) byKin(c *Column, words []string, mark string) *Column {
	if mark == "" {
		return nil
	}
	own := c.Table
	longer := slices.DeleteFunc(in.extending(own, words), func(t *Table) bool { return in.hasKeyTo(t, own) })
	if to := in.pick(c, mark, longer); to != nil {
		return to
	}
	usual := in.asElsewhere(c, words)
	if usual == nil {
		return nil
	}
	// purchase_receipt.order_id means purchase_order, though the declared ones all mean sales_order.
	rivals := slices.DeleteFunc(without(in.byEnding[strings.Join(words, "")], own), func(t *Table) bool {
		return in.sharedWords(own, t) <= in.sharedWords(own, usual.Table) || in.identity[t] == nil || plainName(in.identity[t]) != plainName(c)
	})
	return cmp.Or(in.pick(c, mark, rivals), usual)
}

// extending returns the tables that are named by t's name and then some words: customer_tier, for customer.tier_id.
func (n *tableNames) extending(t *Table, words []string) []*Table {
	return without(n.byName[strings.Join(slices.Concat(n.words[t], words), "")], t)
}

// asElsewhere returns what most declared keys of c's name refer to, if that is named after the same thing. Applications
// leave out the key of a row that must outlive its parent, such as the product of an order's line.
func (in *inference) asElsewhere(c *Column, words []string) *Column {
	to := in.usual[plainName(c)]
	if to == nil || to.Table == c.Table || !slices.Contains(in.words[to.Table], words[len(words)-1]) || !agree(c, to) {
		return nil
	}
	return to
}

// usualTargets returns, by a column's name, what two or more declared keys of that name refer to, and two in three.
func usualTargets(declared []*Key) map[string]*Column {
	targets, usual := map[string][]*Column{}, map[string]*Column{}
	for _, key := range declared {
		if name := plainName(key.From[0]); len(key.From) == 1 {
			targets[name] = append(targets[name], key.To[0])
		}
	}
	for name, all := range targets {
		counts := map[*Column]int{}
		for _, to := range all {
			if counts[to]++; counts[to] >= 2 && 3*counts[to] >= 2*len(all) {
				usual[name] = to
			}
		}
	}
	return usual
}

// partWords name the parts of a document.
var partWords = WordSet("line item detail row position pos address payment tender history")

// parents returns what a bare parent_id may refer to: in order_line the order, unless another column is that, and
// elsewhere its own table. A line cannot do without its order, so one that may be NULL could be either.
func (in *inference) parents(c *Column) []*Table {
	own := in.words[c.Table]
	for n := len(own) - 1; n > 0 && partWords[own[len(own)-1]]; n-- {
		switch owners := in.byName[strings.Join(own[:n], "")]; {
		case len(owners) == 0:
		case in.hasKeyTo(c.Table, owners[0]):
			return []*Table{c.Table}
		case c.Nullable:
			return nil
		default:
			return owners
		}
	}
	return []*Table{c.Table}
}

// hasKeyTo goes by the names of t's columns.
func (in *inference) hasKeyTo(t, parent *Table) bool {
	return slices.ContainsFunc(t.Columns, func(c *Column) bool {
		words, mark := in.subject(c)
		return mark != "" && in.calls(words, parent)
	})
}

// onlyRefers reports that to's table ends like c's name because it refers to the same thing, as category_product does.
func (in *inference) onlyRefers(c, to *Column) bool {
	like := to.Table.Column(c.Name)
	if like == nil || like == c {
		return false
	}
	if words, _ := in.subject(c); !in.calls(words, to.Table) || len(words) == len(in.words[to.Table]) {
		return false
	}
	return in.known[like] && !in.namedAfter(c.Table, to.Table) || like != to && !like.Unique
}

// sharedWords counts those that two tables' names begin with.
func (n *tableNames) sharedWords(t, other *Table) (shared int) {
	a, b := n.words[t], n.words[other]
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	return shared
}
