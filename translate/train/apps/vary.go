package apps

import (
	"math/rand/v2"
	"slices"
	"strings"

	"askproxy/schema"
	"askproxy/schema/schematest"
)

// Vary returns the application's schema as another site might have it: perhaps without rows, values, comments or declared
// keys, with only some of its tables, or with more. Not every question can be answered there.
func (a App) Vary(dice *rand.Rand) *schema.Schema {
	chance := func(share float64) bool { return dice.Float64() < share }
	whole := schematest.Define(a.Definition)
	tables, keys, asked := whole.Tables, whole.Keys, a.asked(whole)
	if chance(0.2) {
		tables = someTables(tables, asked, dice)
	} else if chance(0.7) {
		d := &decoys{dice, tables, keys, asked}
		d.add()
		tables, keys = d.tables, d.keys
	}
	fresh, unsampled, uncommented, undeclared := chance(0.35), chance(0.15), chance(0.25), chance(0.12)
	for _, t := range tables {
		if fresh || t.Rows < 1000 && chance(0.03) {
			t.Rows = 0
		}
		if uncommented {
			t.Comment = ""
		}
		for _, c := range t.Columns {
			if (fresh || unsampled) && c.Kind != schema.Flag {
				c.Values, c.Complete = nil, false
			}
			if uncommented {
				c.Comment = ""
			}
		}
	}
	return schema.New(a.Name, tables, slices.DeleteFunc(keys, func(key *schema.Key) bool {
		return undeclared || key.Inferred || !slices.Contains(tables, key.Child()) || !slices.Contains(tables, key.Parent())
	}))
}

// asked returns the tables that the plans name, once for each time.
func (a App) asked(s *schema.Schema) (tables []*schema.Table) {
	for _, e := range a.Examples {
		for word := range strings.FieldsSeq(e.Plan) {
			name, _, _ := strings.Cut(word, ".")
			if t := s.Table(name); t != nil && t.Name == name {
				tables = append(tables, t)
			}
		}
	}
	return tables
}

// someTables keeps some that are asked about, and a few others.
func someTables(tables, asked []*schema.Table, dice *rand.Rand) []*schema.Table {
	kept, others := map[*schema.Table]bool{}, 0.3*dice.Float64()
	for range 40 + dice.IntN(300) {
		kept[asked[dice.IntN(len(asked))]] = true
	}
	return slices.DeleteFunc(tables, func(t *schema.Table) bool { return !kept[t] && dice.Float64() > others })
}
