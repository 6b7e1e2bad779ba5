package schema

import (
	"slices"
	"strings"

	"github.com/jinzhu/inflection"
)

// tableAffixes say what kind of table it is, not what its rows are.
var tableAffixes = WordSet("t tb tbl tab table dim fact fct ref lkp lu lookup mst mstr master entity hdr header v vw view")

// tableNames knows what each table's rows are called.
type tableNames struct {
	words     map[*Table][]string // singular, without affixes
	byName    map[string][]*Table // by those words, joined
	byEnding  map[string][]*Table // by their last ones: shop_product under "product"
	byInitial map[byte][]*Table   // by their first letter
	singulars map[string]string
	inColumns map[string]bool // the words of all columns' names
}

func nameTables(tables []*Table) *tableNames {
	n := &tableNames{
		words: map[*Table][]string{}, byName: map[string][]*Table{}, byEnding: map[string][]*Table{},
		byInitial: map[byte][]*Table{}, singulars: map[string]string{}, inColumns: map[string]bool{},
	}
	for _, t := range tables {
		for _, c := range t.Columns {
			for _, word := range Words(c.Name) {
				n.inColumns[word] = true
			}
		}
	}
	prefix := n.commonPrefix(tables)
	for _, t := range tables {
		words := n.split(t.Name)
		if len(words) > 1 && words[0] == prefix {
			words = words[1:]
		}
		if core := slices.DeleteFunc(slices.Clone(words), func(w string) bool { return tableAffixes[w] }); len(core) > 0 {
			words = core
		}
		n.words[t] = words
		if t.View || len(words) == 0 {
			continue
		}
		name := strings.Join(words, "")
		n.byName[name], n.byInitial[name[0]] = append(n.byName[name], t), append(n.byInitial[name[0]], t)
		for i := 1; i < len(words); i++ {
			ending := strings.Join(words[i:], "")
			n.byEnding[ending] = append(n.byEnding[ending], t)
		}
	}
	return n
}

// prefixedTables is the fewest tables whose common first word is taken for their application's, as in wp_posts,
// where other tables lack it.
const prefixedTables = 10

// commonPrefix returns the word that more than half of the names begin with, unless it is itself a table's name.
func (n *tableNames) commonPrefix(tables []*Table) string {
	counts := map[string]int{}
	for _, t := range tables {
		if words := n.split(t.Name); len(words) == 1 {
			counts[words[0]] -= len(tables)
		} else if len(words) > 1 {
			counts[words[0]]++
		}
	}
	for word, count := range counts {
		if count >= prefixedTables && 2*count > len(tables) || count > 2 && count == len(tables) {
			return word
		}
	}
	return ""
}

// namedAfter reports whether a table's name holds all of another's, as order_line does that of orders.
func (n *tableNames) namedAfter(t, other *Table) bool {
	return !slices.ContainsFunc(n.words[other], func(word string) bool { return !slices.Contains(n.words[t], word) })
}

// split returns the words of a name, each in the singular.
func (n *tableNames) split(name string) []string {
	words := Words(name)
	for i, word := range words {
		if _, known := n.singulars[word]; !known { // the library tries dozens of patterns on each
			n.singulars[word] = n.singular(word)
		}
		words[i] = n.singulars[word]
	}
	return words
}

// singular trusts the schema's own words over the library's rules, by which valves is valf and bonuses is bonuse.
func (n *tableNames) singular(word string) string {
	if len(word) <= 2 || !strings.HasSuffix(word, "s") && word != "people" && word != "children" {
		return word
	}
	one := inflection.Singular(word)
	for _, ending := range []string{"s", "es"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && one != word && !n.inColumns[one] && n.inColumns[rest] && len(rest) > 3 {
			return n.singular(rest)
		}
	}
	return one
}

// shortens reports whether short is long, or could be its abbreviation: its start (cust), or its first letters and
// then some of its consonants (dept, acct).
func shortens(short, long string) bool {
	if len(short) < 3 || len(short) >= len(long) {
		return short == long
	}
	shared := 0
	for shared < len(short) && short[shared] == long[shared] {
		shared++
	}
	if shared == 0 || strings.ContainsAny(short[shared:], "aeiou") {
		return false
	}
	rest, found := long[shared:], true
	for i := shared; found && i < len(short); i++ {
		_, rest, found = strings.Cut(rest, short[i:i+1])
	}
	return found
}

// alike reports whether one word could be the other's abbreviation.
func alike(a, b string) bool { return shortens(a, b) || shortens(b, a) }
