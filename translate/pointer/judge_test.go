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
		offered := func(name string) bool {
			return slices.ContainsFunc(items, func(item link.Item) bool { return item.String() == name })
		}
		for _, name := range strings.Fields(wanted) {
			if !offered(name) {
				t.Errorf("%s: %s is not among %v", question, name, items)
			}
		}
		for _, name := range strings.Fields(unwanted) {
			name, mayBeOffered := strings.CutPrefix(name, "~")
			if offered(name) && !mayBeOffered {
				t.Errorf("%s: %s is offered", question, name)
			}
			if chance := choice.Chances[x.Schema.Table(name)]; chance > 0.25 || x.Schema.Table(name) == nil {
				t.Errorf("%s: %s has a chance of %.2f", question, name, chance)
			}
		}
	}
}

func TestLookAlikesDoNotMislead(t *testing.T) {
	x := load(t).Index(schematest.Define(readText(t, "../narrow/testdata/trading.schema") + `
		adm_state(id int pk, name) adm_job(id int pk, nextcall datetime)
		hr_survey(id int pk, score int) hr_surveytmp(id int pk, score int) stk_quant(id int pk) comment 'Pallets'
		web_rule_raffle(id int pk) fin_sale(id int pk, a, b, c, made date, raffle_code)`))
	for question, want := range map[string]string{
		"cancelled orders":  "sales_order", // a hint at a column is none at a table
		"orders next month": "sales_order", // a period names nothing
		"turnover":          "sales_order",
		"pallets":           "stk_quant",
		"surveys":           "hr_survey",
	} {
		chances := choose(t, load(t).Reader, x.Read(question)).Chances
		for table, chance := range chances {
			if table.Name != want && chance >= chances[x.Schema.Table(want)] {
				t.Errorf("%s: %s is as likely as %s", question, table.Name, want)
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
