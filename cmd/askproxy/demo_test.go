package main

import (
	"os"
	"strings"
	"testing"
	"time"

	"askproxy/internal/dbserver"
)

func TestDemoRunsPipedStatementsAndLeavesNothing(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	t.Setenv("MYSQL_PWD", "meant for another server")
	const query = "SELECT COUNT(*) AS n FROM customers WHERE country = 'France'"
	command := demoCommand{Server: dbserver.TestKind(), questionFlags: questionFlags{Timeout: time.Minute}}
	script := "ASK the French;\nSELECT DISTINCT city FROM customers WHERE city LIKE 'São%';\nASK something else;\n"

	var stdout, stderr strings.Builder
	err := command.demo(t.Context(), phrasebook{sql: map[string]string{"the French": query}}, strings.NewReader(script), &stdout, &stderr)
	for _, want := range []string{"| 58 |", query, "| São Paulo"} {
		if !strings.Contains(stdout.String(), want) {
			t.Errorf("the output lacks %q:\n%s%s", want, &stdout, &stderr)
		}
	}
	if err == nil || !strings.Contains(stderr.String(), "ERROR 1644") {
		t.Errorf("the last question should fail the run; got %v and:\n%s", err, &stderr)
	}
	if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
