//go:build clients

package clients

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// A client is one way of using one tool.
type client struct {
	name        string
	run         runner
	placeholder string
	lacks       need
	// refuses gives, for what it lacks, the client's own error that docs/clients.md warns of.
	refuses map[need]string
}

// A runner logs in, sends the setting, and runs statements on that one connection until one fails. A statement may be
// followed by values, each after a tab, and then runs once with each as its parameter. The text has each result's
// column names and rows, a line each with tabs between cells. The error holds the server's code.
type runner func(t *testing.T, addr string, statements []string) (string, error)

// A query that marks the end of a step's output, and what it prints.
const marker, marked = "SELECT 'step' AS end_of", "end_of\nstep\n"

func TestClients(t *testing.T) {
	for _, c := range allClients(t) {
		t.Run(c.name, func(t *testing.T) {
			addr := startProxy(t)
			c.testSteps(t, addr)
			c.testRefusals(t, addr)
		})
	}
}

func (c client) testSteps(t *testing.T, addr string) {
	steps := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.needs&c.lacks != 0 })
	var statements, equivalents []string
	for _, s := range steps {
		statements = append(statements, placed(s.statement, c.placeholder), marker)
		equivalents = append(equivalents, placed(cmp.Or(s.sql, s.statement), "?"), marker)
	}
	statements = append(statements, steps[0].statement, "SHOW WARNINGS", "SELECT * FROM ASK('')")
	text, err := c.run(t, addr, statements)
	got, want := strings.Split(text, marked), strings.Split(direct(t, equivalents...), marked)
	for i, s := range steps {
		if i == len(got)-1 {
			t.Fatalf("%s: %v", s.name, err)
		}
		if got[i] != want[i] {
			t.Errorf("%s: got\n%.500s\nwant\n%.500s", s.name, got[i], want[i])
		}
	}
	if notes := got[len(steps)]; c.lacks&warnings == 0 && !strings.Contains(notes, "1003\tSELECT ") {
		t.Errorf("the warnings do not give the SQL:\n%s", notes)
	}
	if err == nil || !strings.Contains(err.Error(), "1644") {
		t.Errorf("an empty question gave %v, want error 1644", err)
	}
}

func (c client) testRefusals(t *testing.T, addr string) {
	for lack, message := range c.refuses {
		s := steps[slices.IndexFunc(steps, func(s step) bool { return s.needs&lack != 0 })]
		if _, err := c.run(t, addr, []string{s.statement}); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("%s gave %v, want the client's own error %q", s.name, err, message)
		}
	}
}

// direct returns what SQL gives without the proxy, in the form of a runner's text.
func direct(t *testing.T, statements ...string) string {
	t.Helper()
	text, err := goDriver(false)(t, backend(t).Addr, statements)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
