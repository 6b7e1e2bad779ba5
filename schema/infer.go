package schema

import (
	"slices"
	"strings"
)

var (
	// keyWords mark a column as a key: customer_id, cust_no, fk_customer.
	keyWords = WordSet("id fk pk key sk ref uuid guid no nr nbr num number code cd")
	// rowIDs among them can only mean the row's identity. A code or a number may be some other column.
	rowIDs = WordSet("id fk pk key sk ref")

	superiors   = WordSet("manager mgr supervisor boss reportto mentor")
	staffTables = strings.Fields("employee emp staff staffmember worker personnel")
)

// inference finds the keys that a schema's names imply.
type inference struct {
	*tableNames
	identity map[*Table]*Column  // the one column that other tables would refer to
	owners   map[string][]*Table // by the name of that column
	pairs    map[string][]*Table // tables with a composite primary key, by the name of its last column
	declares map[*Table]bool     // has a declared key
	declared map[[2]*Table]bool  // child and parent
	known    map[*Column]bool    // already refers to something
	usual    map[string]*Column  // what the columns of a name are declared to refer to
}

func inferKeys(tables []*Table, declared []*Key, names *tableNames) []*Key {
	in := inference{
		tableNames: names, identity: map[*Table]*Column{}, owners: map[string][]*Table{}, pairs: map[string][]*Table{},
		declares: map[*Table]bool{}, declared: map[[2]*Table]bool{}, known: referringColumns(declared),
		usual: usualTargets(declared),
	}
	for _, key := range declared {
		in.declares[key.Child()], in.declared[[2]*Table{key.Child(), key.Parent()}] = true, true
	}
	for _, t := range tables {
		if id := in.findIdentity(t); id != nil {
			in.identity[t], in.owners[plainName(id)] = id, append(in.owners[plainName(id)], t)
		} else if len(t.Primary) > 1 {
			last := plainName(t.Primary[len(t.Primary)-1])
			in.pairs[last] = append(in.pairs[last], t)
		}
	}
	var keys []*Key
	for _, t := range tables {
		for _, c := range t.Columns {
			if in.known[c] || !slices.Contains([]Kind{Integer, Text, Decimal, Opaque}, c.Kind) || c.Enum || c.Set {
				continue
			}
			if to := in.target(c); to != nil && !in.declared[[2]*Table{t, to.Table}] {
				keys = append(keys, &Key{From: []*Column{c}, To: []*Column{to}, Inferred: true})
			} else if key := in.composite(c); key != nil {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

func referringColumns(keys []*Key) map[*Column]bool {
	referring := map[*Column]bool{}
	for _, key := range keys {
		for _, c := range key.From {
			referring[c] = true
		}
	}
	return referring
}

// plainName is the same for CustomerID and customer_id.
func plainName(c *Column) string { return strings.Join(Words(c.Name), "") }

// subject splits a column's name into what it is about and the word, if any, that marks it as a key.
func (n *tableNames) subject(c *Column) (words []string, mark string) {
	words = n.split(strings.TrimRight(c.Name, "0123456789")) // team_id_2
	for len(words) > 0 && keyWords[words[len(words)-1]] {
		words, mark = words[:len(words)-1], words[len(words)-1]
	}
	if len(words) > 0 && (words[0] == "fk" || words[0] == "id") {
		words, mark = words[1:], words[0]
	}
	if last := len(words) - 1; mark == "" && last >= 0 { // customerid, but not paid
		for _, glued := range []string{"id", "key", "no"} {
			if name, ok := strings.CutSuffix(words[last], glued); ok && len(name) > 2 {
				return append(words[:last], name), glued
			}
		}
	}
	return words, mark
}

// findIdentity returns the primary key or, in a table without one, the column named like it.
func (in *inference) findIdentity(t *Table) *Column {
	if len(t.Primary) == 1 && !t.View {
		return t.Primary[0]
	}
	if len(t.Primary) > 1 || t.View {
		return nil
	}
	var numbered *Column
	for i, c := range t.Columns {
		if words, mark := in.subject(c); mark != "" && (len(words) == 0 || in.calls(words, t)) {
			if rowIDs[mark] {
				return c
			}
			if i == 0 {
				numbered = c
			}
		}
	}
	return numbered
}

// calls reports whether words are the table's name or the end of it, perhaps abbreviated.
func (n *tableNames) calls(words []string, t *Table) bool {
	own := n.words[t]
	return len(words) > 0 && (strings.Join(words, "") == strings.Join(own, "") ||
		len(words) <= len(own) && slices.EqualFunc(words, own[len(own)-len(words):], alike))
}

// composite returns the key by which c and its neighbours repeat another table's whole primary key.
func (in *inference) composite(c *Column) *Key {
	var found []*Key
	for _, parent := range in.pairs[plainName(c)] {
		key := &Key{To: parent.Primary, Inferred: true}
		for _, to := range parent.Primary {
			if from := c.Table.Column(to.Name); from != nil && agree(from, to) {
				key.From = append(key.From, from)
			}
		}
		// Two tables with the same primary key give no sign of which is the parent.
		if len(key.From) == len(key.To) && !identify(key.From) && !in.declares[c.Table] && !c.Table.View {
			found = append(found, key)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// agree reports whether from could hold values of to.
func agree(from, to *Column) bool {
	if from == to || from.Kind != to.Kind {
		return false
	}
	if !to.Complete || len(to.Values) == 0 || len(from.Values) == 0 {
		return true
	}
	return slices.ContainsFunc(from.Values[:min(len(from.Values), 10)], func(v string) bool {
		return slices.ContainsFunc(to.Values, func(w string) bool { return strings.EqualFold(v, w) })
	})
}
