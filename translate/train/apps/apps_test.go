package apps

import (
	"slices"
	"testing"

	"askproxy/guard"
	"askproxy/schema/schematest"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

func TestEveryPlanRenders(t *testing.T) {
	for _, app := range All() {
		t.Run(app.Name, func(t *testing.T) {
			index := link.IndexOf(schematest.Define(app.Definition), func(string) bool { return true })
			for _, e := range app.Examples {
				if err := render(index.Read(e.Question), e.Plan); err != nil {
					t.Errorf("%v\n? %s\n= %s", err, e.Question, e.Plan)
				}
			}
			t.Logf("%d tables, %d questions", len(index.Schema.Tables), len(app.Examples))
		})
	}
}

func render(q *link.Question, text string) error {
	root, err := plan.Parse(text, q)
	if err != nil || root.Word.Refusal() {
		return err
	}
	rendering, err := plan.Render(root, q, "")
	if err != nil {
		return err
	}
	return guard.Check(rendering.SQL, "")
}

func TestWordingsShareThePlanAfterThem(t *testing.T) {
	app := parse("kennel", "# Dogs.\ndogs(id int pk,\n  name)\n\n? all dogs\n? our pets\n= SELECT dogs\n? hello\n= OFF_TOPIC\n")
	want := []Example{{"all dogs", "SELECT dogs"}, {"our pets", "SELECT dogs"}, {"hello", "OFF_TOPIC"}}
	if !slices.Equal(app.Examples, want) || schematest.Define(app.Definition).Tables[0].Columns[1].Name != "name" {
		t.Errorf("got %+v", app)
	}
}
