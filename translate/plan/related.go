package plan

import (
	"maps"
	"slices"

	"askproxy/schema"
)

// related renders SOME and NO: a subquery over a table, tied to the nearest table of the query around it.
func (s *scope) related(n *Node) expr {
	target, body := n.Args[0].Table, n.Args[1]
	if s.rows != nil || s.groups != nil || s.apart {
		return s.fail("%s cannot stand here", n.Word.Name)
	}
	given := s.givenKeys(body)
	inner := &scope{renderer: s.renderer, qualify: true, names: map[*schema.Table]string{}}
	var from string
	var ties []expr
	if key := s.selfKey(target, given); key != nil {
		inner.names[target] = unique("other_"+target.Name, func(name string) bool {
			return s.nameTaken(name) || name == s.names[target]
		})
		inner.join = s.connect(mentions(body, []*schema.Table{target}), nil)
		ties = []expr{{sql: s.equate(key, inner.tableName(target), s.tableName(target))}}
	} else if anchor := s.nearest(target, given); anchor != nil {
		maps.Copy(inner.names, s.names)
		maps.DeleteFunc(inner.names, func(t *schema.Table, _ string) bool { return t != anchor })
		inner.join = s.connect(mentions(body, []*schema.Table{anchor, target}), given)
		from, ties = inner.beyondFirst()
	} else {
		return s.fail("nothing relates %s to the query", target.Name)
	}

	if body.depth() > 0 {
		return s.fail("%s cannot hold an aggregate", n.Word.Name)
	}
	tests := inner.allConditions(body.conditions())
	if from == "" {
		from = inner.from()
	} else {
		from += inner.roleJoins()
	}
	rows := expr{sql: "SELECT 1" + from + " WHERE " + joinSQL(append(ties, tests...), " AND "), english: target.Name, name: target.Name}
	if len(tests) > 0 {
		rows.english = "(" + rows.english + " where " + joinEnglish(tests, " and ") + ")"
	}
	return apply(n.Word, rows)
}

// selfKey returns the key by which a table of this query refers to itself, if that is what relates it to the query.
func (s *scope) selfKey(t *schema.Table, given []*schema.Key) *schema.Key {
	if !slices.Contains(s.join.Tables, t) {
		return nil
	}
	if s.join.Tables[0] == t {
		given = slices.Concat(given, s.q.Schema.KeysOf(t))
	}
	for _, key := range given {
		if key.Child() == t && key.Parent() == t {
			return key
		}
	}
	return nil
}

// nearest returns the table of this query, other than t, that is most directly related to t.
func (s *scope) nearest(t *schema.Table, given []*schema.Key) *schema.Table {
	var best *schema.Table
	cost := 0
	for _, other := range s.join.Tables {
		if other == t {
			continue
		}
		// A later table must be clearly nearer to displace the query's subject.
		if join, err := s.q.Schema.Join([]*schema.Table{other, t}, given); err == nil && (best == nil || join.Cost < cost*9/10) {
			best, cost = other, join.Cost
		}
	}
	return best
}

// beyondFirst is the FROM clause without the first table, and the conditions that tie the rest to that table.
func (s *scope) beyondFirst() (from string, ties []expr) {
	join := " FROM "
	for i, key := range s.join.Keys {
		t := s.join.Tables[i+1]
		from, join = from+join+s.source(t), " JOIN "
		if key.Other(t) == s.join.Tables[0] {
			ties = append(ties, expr{sql: s.on(key)})
		} else {
			from += " ON " + s.on(key)
		}
	}
	return from, ties
}
