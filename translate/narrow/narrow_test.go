package narrow_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"askproxy/schema/schematest"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
)

const budget = 110

func read(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func index(definition string) *link.Index {
	return link.IndexOf(schematest.Define(definition), func(string) bool { return true })
}

func names(items []link.Item) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = item.String()
	}
	return all
}

// choose has a judge that is sure of the given tables if they are on its shortlist, and else goes by that list's order.
func choose(t testing.TB, q *link.Question, likely ...string) *narrow.Choice {
	t.Helper()
	choice, err := narrow.Choose(q, func(s *narrow.Shortlist) (narrow.Chances, error) {
		chances := narrow.Chances{}
		for i, table := range s.Tables {
			if chances[table] = 1e-6 / float64(1+i); slices.Contains(likely, table.Name) {
				chances[table] = 0.9
			}
		}
		return chances, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

// check takes lines of a question, the items to offer and, after "!", those to leave out. The judge favours the tables
// of both, so only the shortlist can leave one out. It ignores a table after "~".
func check(t *testing.T, x *link.Index, cases string) {
	t.Helper()
	for line := range strings.Lines(cases) {
		question, rest, _ := strings.Cut(line, "|")
		wanted, unwanted, _ := strings.Cut(rest, "!")
		likely := strings.Fields(strings.ReplaceAll(rest, ".", " ."))
		offered := names(choose(t, x.Read(question), likely...).Focus(budget, nil))
		for _, name := range strings.Fields(strings.ReplaceAll(wanted, "~", "")) {
			if !slices.Contains(offered, name) {
				t.Errorf("%s: %s is not among %v", question, name, offered)
			}
		}
		for _, name := range strings.Fields(unwanted) {
			if slices.Contains(offered, name) {
				t.Errorf("%s: %s is offered", question, name)
			}
		}
	}
}

func TestALargeSchema(t *testing.T) {
	check(t, index(read(t, "trading.schema")+`
		hr_survey(id int pk, score int) hr_surveytmp(id int pk, score int) stk_quant(id int pk) comment 'Pallets'
		hr_trip(id int pk, fare decimal, origin_id -> adm_country, adm_user_id -> adm_user)`), `
		clients who registered last month | crm_customer_master.created_at ! crm_customer_master_bak
		turnover | sales_order.grand_total sales_order.created_at ! sales_order_archive sales_order_2019 v_order_overview
		email of Okafor | crm_customer_master.email crm_customer_master.last_name ! crm_customer_master_bak
		surveys | hr_survey ! hr_surveytmp
		pallets | stk_quant
		customers in Norway | crm_customer_master adm_country ~crm_customer_address
		trip fares per user | hr_trip.fare adm_user ! hr_trip.adm_user_id hr_trip.origin_id
		trip fares by origin | hr_trip.origin_id ! hr_trip.adm_user_id`)
}

func TestWhatIsNamedOrTaughtOverrulesTheJudge(t *testing.T) {
	x := index(read(t, "trading.schema"))
	taught := link.Of(schematest.Column(x.Schema, "crm_customer_address.country_id"))
	for question, want := range map[string]string{
		"customers in the backup": "crm_customer_master_bak", "show the order overview": "v_order_overview", "orders by turf": taught.String(),
	} {
		q := x.Read(question)
		if want == taught.String() {
			q.Taught = []link.Item{taught}
		}
		if offered := names(choose(t, q, "sales_order", "crm_customer_master", "adm_site").Focus(budget, nil)); !slices.Contains(offered, want) {
			t.Errorf("%s: %s is not among %v", question, want, offered)
		}
	}
}

func TestASynonymIsLinkedForTheModelAlone(t *testing.T) {
	q := index(read(t, "trading.schema")).Read("refunds")
	notes, choice := link.Item{Table: q.Schema.Table("sales_credit_note")}, choose(t, q, "sales_credit_note")
	if choice.Focus(budget, nil); q.Links[notes] != nil || !slices.Equal(choice.Links(notes), []link.Level{link.Near}) {
		t.Errorf("the question's links are %v, and the model's %v", q.Links[notes], choice.Links(notes))
	}
}

func TestAJudgesErrorIsPassedOn(t *testing.T) {
	q := index(read(t, "trading.schema")).Read("refunds")
	if _, err := narrow.Choose(q, func(*narrow.Shortlist) (narrow.Chances, error) { return nil, os.ErrClosed }); !errors.Is(err, os.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

const kennel = `
	owners(id int pk, name, city [Leeds, York])
	dogs(id int pk, owner_id int, name, breed)
	stays(id int pk, dog_id int, fee decimal, arrived date)`

func TestASmallSchemaLosesOnlyItsTwins(t *testing.T) {
	check(t, index(kennel+`
		fee_history(id int pk, fee decimal, changed date) complaints(id int pk, body) rows 0
		dogs_old(id int pk, owner_id int, name, breed) dog_list(name, breed, owner_name) view weather(rainfall decimal) view`), `
		how many dogs | dogs owners.city stays.fee fee_history complaints weather ! dogs_old dog_list
		list the breeds | dogs.breed ! dogs_old dog_list
		show the dog list | dog_list.breed
		what is in dogs_old | dogs_old`)
}

func TestEmptyTablesDoNotCrowdOutThoseInUse(t *testing.T) {
	unused := strings.NewReplacer(" view", " view rows 0", "\n  ", " ", "\n", " rows 0\n").Replace(read(t, "trading.schema"))
	check(t, index(kennel+"\n"+unused), `
		total price paid by each owner | owners dogs stays.fee ! sales_order sales_order_item inv_product_master crm_lead
		names in Leeds | owners.city dogs.breed ! crm_customer_address inv_warehouse
		how many invoices are there | sales_invoice`)
}

func TestItemsAreRepeatableOrderedAndHonourTheBonus(t *testing.T) {
	x := index(read(t, "trading.schema"))
	var all []link.Item
	for _, table := range x.Schema.Tables {
		all = append(all, link.Item{Table: table})
		for _, c := range table.Columns {
			all = append(all, link.Of(c))
		}
	}
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(read(t, "trading.schema"))), 1, 9)
	rapid.Check(t, func(r *rapid.T) {
		q, budget := x.Read(strings.Join(words.Draw(r, "words"), " ")), rapid.IntRange(8, 120).Draw(r, "budget")
		var needed []link.Item
		for _, i := range rapid.SliceOfN(rapid.IntRange(0, len(all)-1), 0, 4).Draw(r, "needed") {
			needed = append(needed, all[i])
		}
		var bonus narrow.Bonus = func(item link.Item) float64 { return 100 * float64(min(1, slices.Index(needed, item)+1)) }
		if needed == nil {
			bonus = nil
		}
		items := choose(t, q).Items(budget, bonus)
		lacks := func(item link.Item) bool { return !slices.Contains(items, item) }
		switch {
		case len(items) == 0 || len(items) > budget:
			r.Fatalf("%d items", len(items))
		case !slices.Equal(items, slices.DeleteFunc(slices.Clone(all), lacks)):
			r.Fatalf("out of order: %v", items)
		case slices.ContainsFunc(items, func(item link.Item) bool { return lacks(link.Item{Table: item.Table}) }):
			r.Fatalf("a column without its table: %v", items)
		case slices.ContainsFunc(needed, lacks):
			r.Fatalf("%v lacks some of %v", items, needed)
		case !slices.Equal(items, choose(t, q).Items(budget, bonus)):
			r.Fatalf("a second call differs from %v", items)
		}
	})
}

func TestASchemaOfLogsAloneIsStillOffered(t *testing.T) {
	var logs strings.Builder
	for i := range 60 {
		fmt.Fprintf(&logs, "event_log_%d(id int, body, at date) ", i)
	}
	check(t, index(logs.String()), "anything at all | event_log_0")
}
