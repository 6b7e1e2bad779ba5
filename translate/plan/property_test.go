package plan_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"askproxy/guard"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

const nastyQuestion = "O'Neil 5 back\\slash 2 100% a_b \"hi\" nul\x00byte `tick` '); -- {0} ? /* 😀 last month 2024 -3.5 Monday 6pm March yes ends in \\"

var sqlModes = []string{"ONLY_FULL_GROUP_BY", "ONLY_FULL_GROUP_BY,NO_BACKSLASH_ESCAPES,ANSI_QUOTES"}

// randomPlan walks the grammar. It leans towards short plans on few tables, since more of those have a meaning.
func randomPlan(t *testing.T, random *rand.Rand, q *link.Question) []plan.Action {
	t.Helper()
	var words, items, tokens []plan.Action
	for _, w := range plan.Words {
		words = append(words, plan.Action{Word: w})
	}
	for range 1 + random.IntN(3) {
		table := q.Schema.Tables[random.IntN(len(q.Schema.Tables))]
		items = append(items, plan.Action{Item: link.Item{Table: table}}, plan.Action{Item: link.Item{Table: table}})
		for _, c := range table.Columns {
			items = append(items, plan.Action{Item: link.Of(c)})
		}
	}
	for i := range q.Words {
		tokens = append(tokens, plan.Action{Token: i})
	}
	weights := map[string]float64{"SELECT": 12, "WHERE": 12, "END": 20, "UNION": 0.3, "INTERSECT": 0.1, "EXCEPT": 0.1, "COUNT": 5, "SUM": 5, "=": 5, "OR": 5, "DESC": 3}
	all := slices.Concat(words, items, tokens)
	var actions []plan.Action
	for state := plan.Begin(); state != nil; {
		var chosen plan.Action
		total := 0.0
		for _, a := range all {
			if !state.Allows(a) {
				continue
			}
			weight := 1.0
			switch {
			case a.Word != nil && weights[a.Word.Name] > 0:
				weight = weights[a.Word.Name]
			case a.Table != nil:
				weight = 100 / float64(len(items))
			case a.Word == nil && state.Slot == plan.SpanEnd:
				length := a.Token - actions[len(actions)-1].Token + 1
				weight = 1 / float64(length*length)
			}
			if total += weight; random.Float64()*total < weight {
				chosen = a
			}
		}
		if total == 0 {
			t.Fatalf("the grammar allows nothing in slot %d", state.Slot)
		}
		actions, state = append(actions, chosen), state.Next(chosen)
	}
	return actions
}

func TestEveryPlanIsRefusedOrValid(t *testing.T) {
	const plans = 5000
	for i, sqlMode := range sqlModes {
		db, index := open(t, "nasty.sql", sqlMode)
		q, random := index.Read(nastyQuestion), rand.New(rand.NewPCG(1, uint64(i)))
		rendered, faults := 0, 0
		for n := 0; n < plans && faults < 10; n++ {
			actions := randomPlan(t, random, q)
			root, err := plan.Build(actions)
			if err != nil || !slices.Equal(root.Actions(), actions) {
				t.Fatalf("plan %d does not come back from its tree: %v", n, err)
			}
			r, err := plan.Render(root, q, sqlMode)
			if err != nil {
				continue
			}
			rendered++
			if err = guard.Check(r.SQL, sqlMode); err == nil {
				err = db.Prepare(t.Context(), r.SQL)
			}
			if err != nil {
				faults++
				t.Errorf("%s\n%s\n%v", root.Format(q), r.SQL, err)
			}
		}
		if faults == 0 && rendered < plans/5 {
			t.Errorf("only %d of %d plans rendered, which tests too little", rendered, plans)
		}
	}
}

func TestNastyValuesFindTheirRows(t *testing.T) {
	for _, sqlMode := range sqlModes {
		db, index := open(t, "nasty.sql", sqlMode)
		table := index.Schema.Table("or`der")
		for _, c := range []struct {
			column     int
			test, text string
			want       string
		}{
			{1, "=", `o'neil`, "1"},
			{1, "=", `ends in \`, "2"},
			{1, "ENDS", `\`, "2"},
			{1, "CONTAINS", `a_b`, "3"},
			{1, "=", "nul\x00byte", "5"},
			{1, "CONTAINS", `); DROP TABLE x; --`, "6"},
			{1, "STARTS", `{0} ? /*`, "7"},
			{2, "CONTAINS", `k\s`, "1"},
			{2, "STARTS", `100%`, "2"},
			{2, "=", `say "hi"`, "4"},
			{2, "=", "`tick`", "5"},
			{2, "ENDS", `w!`, "6"},
			{2, "=", `😀 x`, "7"},
		} {
			q := index.Read(c.text)
			root, err := plan.Build([]plan.Action{
				word("SELECT"), {Item: link.Of(table.Columns[0])},
				word("WHERE"), {Item: link.Of(table.Columns[c.column])}, word(c.test), {Token: 0}, {Token: len(q.Words) - 1},
			})
			if err != nil {
				t.Fatal(err)
			}
			r, err := plan.Render(root, q, sqlMode)
			if err != nil {
				t.Fatal(err)
			}
			if got, err := db.Query(t.Context(), r.SQL); err != nil || len(got) != 1 || got[0][0] != c.want {
				t.Errorf("%s under %s gave %q, %v; want row %s", r.SQL, sqlMode, got, err, c.want)
			}
		}
	}
}

func word(name string) plan.Action {
	return plan.Action{Word: plan.Words[slices.IndexFunc(plan.Words, func(w *plan.Word) bool { return w.Name == name })]}
}
