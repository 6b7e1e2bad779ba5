package rank

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/link"
	"askproxy/translate/plan"
)

var index = link.IndexOf(schematest.Define(`
	owners(id int pk, name [Ana, Tom], town [Porto, Leeds], email)
	stays(id int pk, owner_id int -> owners.id, fee decimal, arrived_on date)`), func(string) bool { return true })

func propose(t *testing.T, q *link.Question, text string, probability float64) Proposal {
	t.Helper()
	root, err := plan.Parse(text, q)
	if err != nil {
		t.Fatal(err)
	}
	p, err := Planned(root, q, "", math.Log(probability), 0)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPlansOfOneMeaningShareTheirProbability(t *testing.T) {
	q := index.Read("stays of Ana over 50")
	ranked := Weights{"score": 1, "constant": 20}.Rank(q, []Proposal{
		propose(t, q, `SELECT stays WHERE stays.fee > "50"`, 0.4),
		propose(t, q, `SELECT stays WHERE owners.name = "Ana" WHERE stays.fee > "50"`, 0.3),
		propose(t, q, `SELECT stays WHERE stays.fee > "50" WHERE owners.name = "Ana"`, 0.2),
		propose(t, q, `OFF_TOPIC`, 0.1),
	})
	if len(ranked) != 2 || len(ranked[0].Literals) != 2 || math.Abs(ranked[0].Confidence-5.0/9) > 1e-6 {
		t.Errorf("%d candidates, led by %q at %v", len(ranked), ranked[0].SQL, ranked[0].Confidence)
	}
}

func TestUnusedWords(t *testing.T) {
	for _, c := range []struct {
		question, plan string
		want           []string
	}{
		{"stays yesterday", `SELECT COUNT stays`, []string{"yesterday"}},
		{"stays yesterday", `SELECT COUNT stays WHERE stays.arrived_on = "yesterday"`, nil},
		{"top 5 owners in porto", `SELECT owners`, []string{"5", "porto"}},
		{"emails of owners", `SELECT owners.town`, []string{"emails"}},
		{"owners in New Delhi", `SELECT owners`, []string{"New Delhi"}},
		{"owners with one stay in March 2024", `SELECT owners WHERE COUNT stays = ONE WHERE stays.arrived_on = "March 2024"`, nil},
	} {
		q := index.Read(c.question)
		var got []string
		for _, span := range (Weights{}).Rank(q, []Proposal{propose(t, q, c.plan, 1)})[0].Unused.Plain() {
			got = append(got, q.Quote(span))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s as %s leaves %q, want %q", c.question, c.plan, got, c.want)
		}
	}
}

func TestFitRecoversTheWeightsThatMadeTheTrials(t *testing.T) {
	truth, dice := Weights{"constant": 1, "a": 2, "b": -1}, rand.New(rand.NewPCG(1, 1))
	trials := make([]Trial, 1500)
	for i := range trials {
		for range 2 {
			trials[i].Candidates = append(trials[i].Candidates, Features{Measure("constant", 1), Measure("a", dice.NormFloat64()), Measure("b", dice.NormFloat64())})
		}
		shares, draw := truth.softmax(trials[i].Candidates), dice.Float64()
		trials[i].Right = []bool{draw < shares[0], draw > 1-shares[1]}
	}
	got := Fit(trials)
	for name, want := range truth {
		if math.Abs(got[name]-want) > 0.25 {
			t.Errorf("%s weighs %v, want about %v", name, got[name], want)
		}
	}
}

func TestARowAndItsNameAreOneAnswer(t *testing.T) {
	q := index.Read("owners in Porto")
	ranked := Weights{"score": 1, "constant": 20}.Rank(q, []Proposal{
		propose(t, q, `SELECT owners.email WHERE owners.town = "Porto"`, 0.4),
		propose(t, q, `SELECT owners.name WHERE owners.town = "Porto"`, 0.35),
		propose(t, q, `SELECT owners WHERE owners.town = "Porto"`, 0.25),
	})
	if len(ranked) != 2 || ranked[0].Columns[len(ranked[0].Columns)-1].Name != "name" || math.Abs(ranked[0].Confidence-0.6) > 1e-6 {
		t.Errorf("%d candidates, led by %q at %v", len(ranked), ranked[0].SQL, ranked[0].Confidence)
	}
}

func TestFitNeverRewardsAFault(t *testing.T) {
	lucky := Trial{Candidates: []Features{{Count("unused values", 1).Fault(), Measure("lead", 1)}}, Right: []bool{true}}
	if got := Fit([]Trial{lucky}); got["unused values"] != 0 || got["lead"] <= 0 {
		t.Errorf("got %v", got)
	}
}
