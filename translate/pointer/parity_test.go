package pointer

import (
	"bufio"
	"encoding/json"
	"flag"
	"math"
	"os"
	"sync"
	"testing"

	"askproxy/schema/schematest"
	"askproxy/translate/plan"
)

var examplesFile = flag.String("examples", "", "write the cases here for parity.py, and compare nothing")

var builtInModel = sync.OnceValues(func() (*Model, error) { return Load("") })

func load(t testing.TB) *Model {
	t.Helper()
	m, err := builtInModel()
	if err != nil {
		t.Fatal(err)
	}
	return m
}

var kennels = schematest.Define(`
	owners(id int pk, first_name [Ana, Tom, ...], last_name [Silva, Reed, ...], town [Porto, Leeds], insured flag)
	dogs(id int pk, owner_id int -> owners.id, name [Rex, Luna], breed [Beagle, Collie], weight_kg decimal comment 'mass')
	stays(id int pk, dog_id int -> dogs.id, fee decimal, arrived_on date, left_on date null)`)

// Some of the plans are wrong on purpose: a likely plan scores near zero however it is computed.
var parityCases = []struct{ question, plan string }{
	{"how many beagles do we have?", `SELECT COUNT dogs WHERE dogs.breed = "beagles"`},
	{"top 5 owners by fees last quarter", `SELECT owners SELECT SUM stays.fee WHERE stays.arrived_on = "last quarter" DESC SUM stays.fee LIMIT "5"`},
	{"Which dogs of Ana Silva never stayed?", `SELECT dogs WHERE owners = "Ana Silva" WHERE NO stays END`},
	{"heaviest dog in Pörto", `SELECT owners.town SELECT AVG dogs.weight_kg WHERE dogs.name CONTAINS "dog in"`},
	{"stays by month", `SELECT DAYS stays.arrived_on stays.left_on WHERE owners.insured FALSE`},
	{"delete all the dogs", `WRITE`},
}

func parityExamples(t *testing.T, m *Model) []*Example {
	var examples []*Example
	for _, c := range parityCases {
		q := m.Index(kennels).Read(c.question)
		root, err := plan.Parse(c.plan, q)
		if err != nil {
			t.Fatal(err)
		}
		choice := choose(t, m.Reader, q)
		e, err := m.Input(q, choice, choice.Focus(MaxItems, nil)).Example(root.Actions())
		if err != nil {
			t.Fatal(err)
		}
		examples = append(examples, e)
	}
	return examples
}

// The stored scores are PyTorch's, in float32 and for whole plans at once. Go's come from the int8 graphs, a step at a
// time, beside a rival beam. A change to the inputs, which the weights were not trained for, fails here too.
func TestScoresMatchPyTorch(t *testing.T) {
	m := load(t)
	examples := parityExamples(t, m)
	if *examplesFile != "" {
		writeJSON(t, *examplesFile, examples)
		return
	}
	stored, total, steps := storedScores(t, examples), 0.0, 0
	for i, e := range examples {
		want := stored[i]
		for step, got := range force(t, m, e) {
			gap := math.Abs(got - want[step])
			if total, steps = total+gap, steps+1; gap > 0.3+0.2*math.Abs(want[step]) {
				t.Errorf("%q, step %d: Go scores %.3f and PyTorch %.3f", parityCases[i].question, step, got, want[step])
			}
		}
	}
	if mean := total / float64(steps); mean > 0.06 {
		t.Errorf("scores differ by %.3f on average", mean)
	}
}

func storedScores(t *testing.T, examples []*Example) [][]float64 {
	file, err := os.Open("testdata/scores.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	lines, scores := json.NewDecoder(bufio.NewReader(file)), make([][]float64, len(examples))
	for i, e := range examples {
		if err := lines.Decode(&scores[i]); err != nil || len(scores[i]) != len(e.Choices) {
			t.Fatalf("no scores for case %d (%v); run make parity", i, err)
		}
	}
	return scores
}

func force(t *testing.T, m *Model, e *Example) []float64 {
	d, err := m.encode(t.Context(), e.Input)
	if err != nil {
		t.Fatal(err)
	}
	var got []float64
	p := path{cursor: e.begin()}
	for _, choice := range e.Choices {
		scores, err := d.Scores([]path{{cursor: e.begin()}, p})
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, float64(scores[1][choice]))
		p, _ = d.Next(p, 1, choice)
	}
	return got
}

func writeJSON(t *testing.T, path string, value any) {
	text, err := json.Marshal(value)
	if err == nil {
		err = os.WriteFile(path, text, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}
