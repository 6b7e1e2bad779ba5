package pointer

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
)

func choose(t testing.TB, r *Reader, q *link.Question) *narrow.Choice {
	t.Helper()
	choice, err := narrow.Choose(q, r.Judge)
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

func readText(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func trading(t testing.TB) *link.Index {
	t.Helper()
	return load(t).Index(schematest.Define(readText(t, "../narrow/testdata/trading.schema")))
}

func TestTheJudgeOffersWhatAQuestionNeeds(t *testing.T) {
	x := trading(t)
	for line := range strings.Lines(readText(t, "testdata/trading.txt")) {
		question, rest, _ := strings.Cut(line, "|")
		wanted, unwanted, _ := strings.Cut(rest, "!")
		choice := choose(t, load(t).Reader, x.Read(question))
		items := choice.Focus(MaxItems, nil)
		for _, name := range strings.Fields(wanted) {
			if !slices.ContainsFunc(items, func(item link.Item) bool { return item.String() == name }) {
				t.Errorf("%s: %s is not among %v", question, name, items)
			}
		}
		for _, name := range strings.Fields(unwanted) {
			if chance := choice.Chances[x.Schema.Table(name)]; chance > 0.25 || x.Schema.Table(name) == nil {
				t.Errorf("%s: %s has a chance of %.2f", question, name, chance)
			}
		}
	}
}

func TestWordVectorsLeadToATableInALargeSchema(t *testing.T) {
	definition := "fleet_fuel(id int pk, bought date) app_discussion(id int pk) geo_country(id int pk, name)"
	for i := range 80 {
		definition += fmt.Sprintf(" part%d(id int pk, a, b, c, d, made date)", i)
	}
	x := load(t).Index(schematest.Define(definition))
	for question, table := range map[string]string{"petrol": "fleet_fuel", "debates": "app_discussion", "all from Portugal": "geo_country"} {
		offers := func(x *link.Index) bool {
			return slices.Contains(choose(t, load(t).Reader, x.Read(question)).Items(MaxItems, nil), link.Item{Table: x.Schema.Table(table)})
		}
		if with, without := offers(x), offers(x.With(nil)); !with || without {
			t.Errorf("%s: %s is offered with vectors: %t, and without: %t", question, table, with, without)
		}
	}
}

func BenchmarkNarrowing(b *testing.B) {
	x := trading(b)
	for b.Loop() {
		choose(b, load(b).Reader, x.Read("top 5 customers by revenue in each product category last month")).Focus(MaxItems, nil)
	}
}
