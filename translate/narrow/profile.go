package narrow

import (
	"math"
	"slices"
	"sync"

	"askproxy/schema"
	"askproxy/translate/link"
)

// smallSchema is the most tables and columns among which nothing is hopeless.
const smallSchema = 160

// profile is what narrowing knows of a schema before any question.
type profile struct {
	tables []*table
	of     map[*schema.Table]*table
	// usual are the tables to offer whatever the question: those of a small schema, or the few with rows in a large one.
	usual []*table
	small bool
}

type table struct {
	*schema.Table
	order   int
	name    []part
	head    string // the stem that says what a row is
	columns func() *columns
	parents []*table
	// children are by falling standing.
	children []*table
	// standing, from 0 to 1, is how central the table is.
	standing float64
	empty    bool     // in a database where others have rows
	twin     bool     // a copy of another table, or a view that repeats some
	draft    string   // the stem that marks it as what comes before an order
	apart    []string // the stems that mark it as a twin, or as derived from other tables
}

// part is a word of a name. The weights of a name's parts add up to one.
type part struct {
	word, stem string
	weight     float64
}

type profileKey struct{}

func profileOf(x *link.Index) *profile {
	p, _ := x.Schema.Derived(profileKey{}, func() any {
		p := &profile{of: map[*schema.Table]*table{}}
		hasRows := slices.ContainsFunc(x.Schema.Tables, func(t *schema.Table) bool { return t.Rows > 0 })
		for i, t := range x.Schema.Tables {
			p.of[t] = &table{Table: t, order: i, name: tableName(x, t), empty: hasRows && t.Rows == 0 && !t.View}
			p.of[t].columns = sync.OnceValue(func() *columns { return columnsOf(x, t) })
			for _, stem := range stems(x.ShortName(t)) {
				if p.of[t].head == "" || !vagueWords[stem] {
					p.of[t].head = stem
				}
			}
			p.tables = append(p.tables, p.of[t])
		}
		p.findTwins(x)
		p.connect(x.Schema.Keys)
		p.usual = few(p.tables, func(t *table) bool { return t.twin })
		if p.small = p.usual != nil; !p.small {
			p.usual = few(p.tables, func(t *table) bool { return t.twin || t.empty })
		}
		return p
	}).(*profile)
	return p
}

// few returns the tables that are not left out, if they make a small schema.
func few(tables []*table, leftOut func(*table) bool) []*table {
	kept, items := slices.DeleteFunc(slices.Clone(tables), leftOut), 0
	for _, t := range kept {
		items += 1 + len(t.Columns)
	}
	if items > smallSchema {
		return nil
	}
	return kept
}

// vagueWords say little of what a table or a column holds.
var vagueWords = stemSet(`id is has at on of by to item line detail info data record entry code cd derived enum flag amount amt
	base master entity`)

// tableName weighs the words of a name. The last says what a row is, and those of the module hardly count.
func tableName(x *link.Index, t *schema.Table) []part {
	short := x.ShortName(t)
	return weigh(x.Name(link.Item{Table: t}), func(word string) float64 {
		switch {
		case !slices.Contains(short, word):
			return 0.05 * float64(min(len(word)-1, 4))
		case copyWords[link.Stem(word)] || derivedWords[link.Stem(word)]:
			return 0.5
		case word == short[len(short)-1]:
			return 1.5
		}
		return 1
	})
}

func weigh(words []string, weight func(string) float64) []part {
	parts, total := make([]part, len(words)), 1e-9
	for i, word := range words {
		parts[i] = part{word, link.Stem(word), weight(word)}
		if vagueWords[parts[i].stem] {
			parts[i].weight *= 0.3
		}
		total += parts[i].weight
	}
	for i := range parts {
		parts[i].weight /= total
	}
	return parts
}

func (p *profile) connect(keys []*schema.Key) {
	for _, key := range keys {
		child, parent := p.of[key.Child()], p.of[key.Parent()]
		if child != parent && !slices.Contains(child.parents, parent) {
			if child.parents = append(child.parents, parent); !child.twin {
				parent.children = append(parent.children, child)
			}
		}
	}
	scale := func(n, full int) float64 { return min(1, math.Log1p(float64(n))/math.Log1p(float64(full))) }
	for _, t := range p.tables {
		t.standing = 0.45*scale(len(t.children), 12) + 0.1*scale(len(t.parents), 4) + 0.3*scale(len(t.Columns), 60) + 0.15*scale(int(t.Rows), 1e5)
		if t.empty || len(t.apart) > 0 {
			t.standing /= 2
		} else if t.draft != "" {
			t.standing *= 0.75
		}
	}
	for _, t := range p.tables {
		sortBy(t.children, func(child *table) float64 { return child.standing })
	}
}
