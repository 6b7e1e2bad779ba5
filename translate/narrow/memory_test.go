package narrow_test

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"askproxy/schema"
	"askproxy/translate/link"
)

func heap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// The catalog's limit rests on Schema.Bytes. Random words are the worst case, since an index shares none of them.
func TestASchemasEstimateCoversWhatIsDerivedFromIt(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	text := func(words int, separator string) string {
		all := make([]string, words)
		for i := range all {
			for range 6 {
				all[i] += string(rune('a' + dice.IntN(26)))
			}
		}
		return strings.Join(all, separator)
	}
	for _, c := range []struct{ name, comment, values, value int }{{1, 0, 0, 0}, {3, 0, 0, 0}, {2, 8, 0, 0}, {1, 0, 20, 1}, {1, 0, 10, 5}} {
		before, tables := heap(), make([]*schema.Table, 150)
		for i := range tables {
			tables[i] = &schema.Table{Name: text(c.name, "_"), Comment: text(c.comment, " ")}
			for range 10 {
				column := &schema.Column{Name: text(c.name, "_"), Comment: text(c.comment, " ")}
				for range c.values {
					column.Values = append(column.Values, text(c.value, " "))
				}
				tables[i].Columns = append(tables[i].Columns, column)
			}
		}
		s := schema.New("random", tables, nil)
		choose(t, link.IndexOf(s, func(string) bool { return true }).Read("anything")).Items(budget, func(link.Item) float64 { return 0 })
		if held := heap() - before; held > s.Bytes() || 2*held < s.Bytes() {
			t.Errorf("%+v holds %d bytes, but is estimated at %d", c, held, s.Bytes())
		}
	}
}
