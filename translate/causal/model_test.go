package causal

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"askproxy/translate/causal/causaltest"
	"askproxy/translate/causal/draft"
	"askproxy/translate/rank"
)

var script = causaltest.Script{
	"the towns of owners": {
		"SELECT town FROM clients;":         0.3,
		"SELECT town FROM owners WHERE,":    0.25,
		"SELECT town FROM owners;":          0.2,
		"SELECT name FROM owners\n```\nSo":  0.15,
		"SELECT DISTINCT town FROM owners":  0.06,
		"SELECT town FROM owners FOR SHARE": 0.04,
	},
	"the mean of visits": {
		"SELECT AVG(visits) FROM (SELECT COUNT(*) AS visits FROM stays GROUP BY owner_id) AS t;": 0.9,
		"SELECT AVG(fee) FROM stays;": 0.1,
	},
	"forget the stays":  {"DELETE FROM stays;": 0.7, "SELECT id FROM stays;": 0.3},
	"a faint wish":      {"DROP TABLE stays;": 0.1, "SELECT id FROM stays;": 0.9},
	"an OFF_TOPIC sum":  {"SELECT id FROM stays;": 1},
	"a FOLLOW_UP turn":  {"SELECT id FROM stays;": 1},
	"a WRITE of sorts":  {"SELECT id FROM stays;": 1},
	"the same old ones": {"SELECT id FROM stays WHERE id IN (1" + strings.Repeat(", 1", 12) + ");": 1},
}

func outcome(t *testing.T, m *Model, question string, enough func([]rank.Proposal) bool) string {
	proposals, err := m.Propose(t.Context(), ask(kennels, question), enough)
	if err != nil {
		t.Error(err)
	}
	var lines []string
	for _, p := range proposals {
		text := string(p.Refusal)
		if p.Refusal == "" {
			text = p.SQL
		}
		lines = append(lines, fmt.Sprintf("%.2f %s", math.Exp(p.Score), text))
	}
	slices.Sort(lines)
	slices.Reverse(lines)
	return strings.Join(lines, "; ")
}

const towns = "0.20 SELECT town FROM owners; 0.15 SELECT name FROM owners; 0.06 SELECT DISTINCT town FROM owners"

func TestEveryFormOfGraphGivesTheSoundReplies(t *testing.T) {
	for _, options := range []causaltest.Options{{}, {Float16: true}, {LastOnly: true}, {SingleRow: true}} {
		m := load(t, causaltest.Write(t, script, options), Options{Threads: 2})
		var group sync.WaitGroup
		for range 3 {
			group.Go(func() {
				if got := outcome(t, m, "the towns of owners", nil); got != towns {
					t.Errorf("%+v gives %s", options, got)
				}
			})
		}
		group.Wait()
	}
}

func TestProposals(t *testing.T) {
	dir := causaltest.Write(t, script, causaltest.Options{})
	guided, greedy := load(t, dir, Options{}), load(t, dir, Options{Greedy: true})
	for _, c := range []struct {
		model          *Model
		question, want string
	}{
		{greedy, "the towns of owners", ""}, // its likeliest reply does not parse
		{greedy, "an OFF_TOPIC sum", "1.00 SELECT id FROM stays"},
		{guided, "the mean of visits", "0.90 SELECT AVG(visits) AS `avg_visits` FROM (SELECT COUNT(*) AS visits FROM stays GROUP BY owner_id) AS t; " +
			"0.10 SELECT AVG(fee) AS `avg_fee` FROM stays"},
		{guided, "forget the stays", "0.70 WRITE; 0.30 SELECT id FROM stays"},
		{guided, "a faint wish", "0.90 SELECT id FROM stays"},
		{guided, "a FOLLOW_UP turn", "1.00 SELECT id FROM stays; 0.95 FOLLOW_UP"},
		{guided, "a WRITE of sorts", "0.95 WRITE"},
		{guided, "the same old ones", ""},
		{guided, "what it has no script for", ""},
	} {
		if got := outcome(t, c.model, c.question, nil); got != c.want {
			t.Errorf("%s answers %q with %s", c.model, c.question, got)
		}
	}
	if got := outcome(t, guided, "a FOLLOW_UP turn", func(some []rank.Proposal) bool { return len(some) > 0 }); got != "0.95 FOLLOW_UP" {
		t.Errorf("with enough, got %s", got)
	}
}

func TestBeamsThatDoNotFitOneRunTakeSeveral(t *testing.T) {
	m := load(t, causaltest.Write(t, script, causaltest.Options{}), Options{})
	p, _, _ := m.prompt(ask(kennels, "the towns of owners"))
	m.network.room = 2*len(p.tokens) + 10
	<-m.network.idle
	if got := outcome(t, m, "the towns of owners", nil); got != towns {
		t.Errorf("got %s", got)
	}
}

func TestTheSearchEndsWithItsContext(t *testing.T) {
	m, killed := load(t, mute(t), Options{}), errors.New("killed")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(killed)
	if _, err := m.Propose(ctx, ask(kennels, "owners"), nil); !errors.Is(err, killed) {
		t.Errorf("got %v", err)
	}
	step := &decoding{Model: m, ctx: ctx, guide: draft.NewGuide(kennels, ""), first: make([]float32, m.network.vocabulary)}
	if _, err := step.Scores([]hypothesis{{}}); !errors.Is(err, killed) || len(step.moves[0]) > 0 {
		t.Errorf("within a step, got %v after %d moves", err, len(step.moves[0]))
	}
}
