package schema

import (
	"slices"
	"strings"
)

// target returns the column that c refers to by its name, or nil. The surest readings come first.
func (in *inference) target(c *Column) *Column {
	words, mark := in.subject(c)
	if len(words) == 0 {
		return nil
	}
	name, own := strings.Join(words, ""), c.Table
	pick := func(parents []*Table) *Column { return in.pick(c, mark, parents) }
	if in.identity[own] == c { // then it refers only to a table that this one extends
		if parents := in.byName[name]; mark != "" && !slices.Contains(parents, own) && !in.calls(words, own) {
			return pick(parents)
		}
		return nil
	}
	if mark != "" || c.Indexed && c.Kind == Integer {
		if parents := in.byName[name]; len(parents) > 0 {
			return pick(without(parents, own))
		}
	}
	if to := in.byKin(c, words, mark); to != nil {
		return to
	}
	if to := pick(in.sameName(c, words, mark)); to != nil {
		return to
	}
	if mark != "" || c.Kind == Integer {
		if to := pick(in.byRole(c, words)); to != nil {
			return to
		}
	}
	if mark == "" && c.Indexed && c.Kind == Integer { // forum_post.topic, for forum_topic
		return pick(slices.DeleteFunc(without(in.byEnding[name], own), func(t *Table) bool { return !slices.Contains(in.words[own], in.words[t][0]) }))
	}
	if mark == "" {
		return nil
	}
	return in.byPartOfName(c, words, mark)
}

// manyOwners is how many tables must share the name of their identity before it is no more a name than "id" is.
const manyOwners = 5

// byPartOfName is target for a column that is marked as a key, but does not have the whole of a table's name.
func (in *inference) byPartOfName(c *Column, words []string, mark string) *Column {
	name, own := strings.Join(words, ""), c.Table
	pick := func(parents []*Table) *Column { return in.pick(c, mark, without(parents, own)) }
	if to := pick(in.extending(own, words)); to != nil { // even if it refers back
		return to
	}
	for i := 1; i < len(words) && rowIDs[mark]; i++ { // billing_address_id, but not external_order_id in orders
		parents := in.byName[strings.Join(words[i:], "")]
		if before := in.byName[strings.Join(words[:len(words)-i], "")]; before != nil && Words(c.Name)[0] == mark { // id_address_billing
			parents = before
		}
		if len(parents) > 0 {
			return pick(parents)
		}
	}
	// A table that declares keys would have declared this one, unless its rows must outlive their parents.
	if in.declares[own] && len(words) == 1 || in.calls(words, own) || len(in.owners[plainName(c)]) >= manyOwners {
		return nil
	}
	if parents := in.byEnding[name]; len(parents) > 0 || in.declares[own] {
		return pick(parents)
	}
	return pick(slices.DeleteFunc(slices.Clone(in.byInitial[name[0]]), func(t *Table) bool {
		return !slices.EqualFunc(words, in.words[t], alike)
	}))
}

// sameName returns the tables whose identity has c's name, where that is more than chance.
func (in *inference) sameName(c *Column, words []string, mark string) []*Table {
	name, owners := strings.Join(words, ""), in.owners[plainName(c)]
	common := mark == "" && commonNames[name]
	if len(owners) == 1 && !common {
		if named := in.byEnding[name]; named != nil && rowIDs[mark] && !in.calls(words, owners[0]) { // it only extends one of those
			return without(named, c.Table)
		}
		return without(owners, c.Table)
	}
	return slices.DeleteFunc(without(owners, c.Table), func(t *Table) bool {
		if common && len(in.words[t]) > 1 && !in.namedAfter(t, c.Table) { // an invoice's status is not in order_status
			return true
		}
		called := in.calls(words, t) && (len(owners) < manyOwners || len(in.words[t]) == len(words))
		return !called && !strings.HasPrefix(c.Table.Name, t.Name+"_")
	})
}

// commonNames are the primary key of some table in many a schema, and a plain attribute of the others.
var commonNames = WordSet("name title type status value version year month day date rank position email description label slug ssn phone")

// byRole returns the tables that a role such as parent, manager or "created by" is played in.
func (in *inference) byRole(c *Column, words []string) []*Table {
	own := c.Table
	firstOf := func(names ...string) []*Table {
		for _, name := range names {
			if tables := in.byName[name]; len(tables) > 0 {
				return tables
			}
		}
		return nil
	}
	switch {
	case words[0] == "parent" && len(words) == 1:
		return in.parents(c)
	case words[0] == "parent" && in.calls(words[1:], own):
		return []*Table{own}
	case superiors[strings.Join(words, "")], superiors[words[0]] && in.calls(words[1:], own):
		if staff := firstOf(staffTables...); staff != nil && !in.isPeople(own) {
			return staff
		}
		if in.isPeople(own) {
			return []*Table{own}
		}
	case len(words) == 2 && (words[1] == "by" || words[0] == "assigned" && words[1] == "to"):
		return firstOf(append([]string{"user"}, staffTables...)...)
	}
	return nil
}

func (in *inference) isPeople(t *Table) bool {
	return len(personName(t, in.tableNames)) == 2 ||
		slices.ContainsFunc(in.words[t], func(w string) bool { return w == "user" || w == "person" || slices.Contains(staffTables, w) })
}

// pick returns the column that c would refer to among the parents, if just one fits. Of several, the parent whose name
// starts most like that of c's table wins: blog_comment.post_id means blog_post, not forum_post.
func (in *inference) pick(c *Column, mark string, parents []*Table) *Column {
	var best *Column
	most := -1
	for _, parent := range parents {
		to := in.referredColumn(c, mark, parent)
		if to == nil || !agree(c, to) || in.onlyRefers(c, to) {
			continue
		}
		if shared := in.sharedWords(c.Table, parent); shared > most {
			best, most = to, shared
		} else if shared == most {
			best = nil
		}
	}
	return best
}

// referredColumn is the parent's identity, except that order_number means the parent's own number where it has one.
func (in *inference) referredColumn(c *Column, mark string, parent *Table) *Column {
	id := in.identity[parent]
	if mark == "" || rowIDs[mark] {
		return id
	}
	for _, name := range []string{c.Name, mark} {
		if to := parent.Column(name); to != nil && to != c {
			if to == id || to.Unique {
				return to
			}
			return nil
		}
	}
	return id
}

func without(tables []*Table, t *Table) []*Table {
	return slices.DeleteFunc(slices.Clone(tables), func(u *Table) bool { return u == t })
}
