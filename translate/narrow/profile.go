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
	// main has, by head, the most central table that is named by nothing else: shop_order_master for "order".
	main map[string]*table
}

type table struct {
	*schema.Table
	order    int
	name     []part
	comment  []part
	head     string // the stem that says what a row is
	columns  func() *columns
	parents  []*table
	children []*table
	// standing, from 0 to about 1, is how central the table is.
	standing float64
	// descendants are its children and theirs, and dependents the tables of other modules that refer to its module.
	descendants, dependents int
	empty                   bool     // in a database where others have rows
	twin                    bool     // a copy of another table, or a view that repeats some
	draft                   string   // the stem that marks it as what comes before an order
	apart                   []string // the stems that mark it as a twin, or as derived from other tables
}

type profileKey struct{}

func profileOf(x *link.Index) *profile {
	p, _ := x.Schema.Derived(profileKey{}, func() any {
		p := &profile{of: map[*schema.Table]*table{}, main: map[string]*table{}}
		hasRows := slices.ContainsFunc(x.Schema.Tables, func(t *schema.Table) bool { return t.Rows > 0 })
		for i, t := range x.Schema.Tables {
			head := headOf(x, t)
			p.of[t] = &table{
				Table: t, order: i, name: tableName(x, t, head), comment: commentName(x, t), head: head,
				columns: sync.OnceValue(func() *columns { return columnsOf(x, t) }), empty: hasRows && t.Rows == 0 && !t.View,
			}
			p.tables = append(p.tables, p.of[t])
		}
		p.findTwins(x)
		p.connect(x.Schema.Keys)
		p.findMain(x)
		p.countDependents()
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

func (p *profile) findMain(x *link.Index) {
	for _, t := range p.tables {
		qualified := slices.ContainsFunc(x.ShortName(t.Table), func(word string) bool { return x.StemOf(word) != t.head && !vagueWords[x.StemOf(word)] })
		if qualified || t.View || len(t.apart) > 0 || t.borrows(t.head) {
			continue
		}
		if rival := p.main[t.head]; rival == nil || t.standing > rival.standing {
			p.main[t.head] = t
		}
	}
}

// countDependents tells the core of an application from its plug-ins, which nothing refers to.
func (p *profile) countDependents() {
	module := func(t *table) string {
		if len(t.name) == 0 {
			return ""
		}
		return t.name[0].stem
	}
	dependents := map[string]int{}
	for _, t := range p.tables {
		for _, child := range t.children {
			if t.descendants += 1 + len(child.children); module(child) != module(t) {
				dependents[module(t)]++
			}
		}
	}
	for _, t := range p.tables {
		t.dependents = dependents[module(t)]
	}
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
		t.standing = 0.45*scale(len(t.children), 12) + 0.1*scale(len(t.parents), 4) + 0.35*scale(len(t.Columns), 60) + 0.15*scale(int(t.Rows), 1e5)
		if t.MainDate() != nil { // it records what happened
			t.standing += 0.15
		}
		if t.empty || len(t.apart) > 0 {
			t.standing /= 2
		} else if t.draft != "" {
			t.standing *= 0.75
		}
	}
}
