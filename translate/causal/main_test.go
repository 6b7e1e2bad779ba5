package causal

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"askproxy/schema"
	"askproxy/schema/schematest"
	"askproxy/translate/causal/causaltest"
	"askproxy/translate/lesson"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
	"askproxy/translate/rank"
)

var kennels = schematest.Define(`
	owners(id int pk, name [Ana, Tom], town [Porto, Leeds] comment 'where they live', ` + "`rank`" + ` int) comment 'our clients'
	stays(id int pk, owner_id int -> owners.id, fee decimal, arrived_on date, paid flag [Y, N], note [late, 'torn, wet', ...])`)

// screen refuses a question that has the name of a refusal in it.
type screen struct{}

func (screen) String() string       { return "screen" }
func (screen) Ranker() rank.Weights { return nil }

func (screen) Index(s *schema.Schema) *link.Index {
	return link.IndexOf(s, func(string) bool { return true })
}

func (screen) Propose(_ context.Context, q *lesson.Question, _ func([]rank.Proposal) bool) (proposals []rank.Proposal, _ error) {
	for _, refusal := range []rank.Refusal{rank.Write, rank.FollowUp, rank.OffTopic} {
		if strings.Contains(q.Text, string(refusal)) {
			proposals = append(proposals, rank.Proposal{Refusal: refusal, Score: math.Log(0.95)})
		}
	}
	return proposals, nil
}

// Judge takes a shortlist's order for that of its chances.
func (screen) Judge(s *narrow.Shortlist) (narrow.Chances, error) {
	chances := narrow.Chances{}
	for i, t := range s.Tables {
		chances[t] = 1 / float64(2+i*i)
	}
	return chances, nil
}

func chosen(t *testing.T, q *lesson.Question) *narrow.Choice {
	t.Helper()
	choice, err := narrow.Choose(q.Question, screen{}.Judge)
	if err != nil {
		t.Fatal(err)
	}
	return choice
}

func ask(s *schema.Schema, turns ...string) *lesson.Question {
	return (&lesson.Book{Schema: s}).Read(screen{}.Index(s), schema.Session{}, turns)
}

func load(t testing.TB, dir string, options Options) *Model {
	t.Helper()
	options.Screen = screen{}
	m, err := Load(t.Context(), dir, options)
	must(t, err)
	return m
}

func mute(t testing.TB) string { return causaltest.Write(t, nil, causaltest.Options{}) }

func put(t testing.TB, dir, name, text string) {
	t.Helper()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
