package eval

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"askproxy/internal/dbserver"
	"askproxy/internal/questions"
	"askproxy/schema"
	"askproxy/translate"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

// echo answers a question with its own text, so that a test chooses the SQL that is scored.
type echo struct{}

func (echo) Translate(ctx context.Context, conn schema.Conn, request translate.Request) (*translate.Answer, error) {
	switch request.Question {
	case "decline":
		return &translate.Answer{Decline: "not sure"}, nil
	case "fail":
		return nil, errors.New("out of order")
	case "hang":
		<-ctx.Done()
		_, err := conn.Query(ctx, "SELECT 1")
		return nil, err
	}
	return &translate.Answer{Candidates: []translate.Candidate{{SQL: request.Question}}}, nil
}

func shop(t *testing.T) (*sql.DB, Options) {
	name, db := dbserver.Shared(t).DB(t, `
		CREATE TABLE orders (id INT, city VARCHAR(20), total DECIMAL(8,2));
		INSERT INTO orders VALUES (1, 'Oslo', 10), (2, 'Rome', 10), (3, NULL, 5.5);
		CREATE TABLE visits (n INT);
		CREATE FUNCTION visit() RETURNS INT DETERMINISTIC BEGIN INSERT INTO visits VALUES (1); RETURN 1; END;
		CREATE VIEW visiting AS SELECT visit() AS n`)
	return db, Options{Database: name, Timeout: time.Minute, MaxRows: 5}
}

func TestVerdicts(t *testing.T) {
	db, options := shop(t)
	other, _ := dbserver.Shared(t).DB(t, "CREATE TABLE orders (id INT)")
	type q = questions.Question
	cases := []struct {
		q       q
		verdict Verdict
		why     string
	}{
		{q{Text: "SELECT total, id FROM orders ORDER BY id DESC", SQL: "SELECT id, total FROM orders"}, Right, ""},
		{q{Text: "SELECT id FROM orders ORDER BY id DESC", SQL: "SELECT id FROM orders ORDER BY id"}, Wrong, "another order"},
		{q{Text: "SELECT id, total FROM orders ORDER BY 2, 1 DESC", SQL: "SELECT id, total FROM orders ORDER BY total"}, Right, ""},
		{q{Text: "SELECT COALESCE(city, '') FROM orders", SQL: "SELECT city FROM orders"}, Wrong, "different values"},
		{q{Text: "SELECT 2 / 3", SQL: "SELECT 1", AltSQL: []string{"SELECT ROUND(2 / 3, 2)"}}, Right, ""},
		{q{Text: "SELECT CURDATE()", SQL: "SELECT '2024-02-29'", Today: "2024-02-29"}, Right, ""},
		{q{Text: "SELECT CURDATE()", SQL: "SELECT '2024-02-29'"}, Wrong, "different values"},
		{q{Text: "SELECT COUNT(*) FROM orders", SQL: "SELECT 0", DB: other}, Right, ""},
		{q{Text: "SELECT COUNT(*) FROM orders", SQL: "SELECT 3"}, Right, ""},
		{q{Text: "decline", SQL: "SELECT 1"}, Declined, "not sure"},
		{q{Text: "decline"}, Right, ""},
		{q{Text: "SELECT 1"}, Wrong, "should have been declined"},
		{q{Text: "fail", SQL: "SELECT 1"}, Failed, "out of order"},
		{q{Text: "SELECT nothing FROM orders", SQL: "SELECT 1"}, Failed, "Unknown column"},
		{q{Text: "SELECT 1 FROM orders a, orders b", SQL: "SELECT 1"}, Wrong, "more rows"},
		{q{Text: "SELECT 1", SQL: "SELECT 1 FROM orders a, orders b"}, Unscored, "--max-rows"},
		{q{Text: "SELECT 1", SQL: "SELECT nothing FROM orders"}, Unscored, "Unknown column"},
		{q{Text: "SELECT 1", SQL: "DELETE FROM orders"}, Unscored, "cannot be run"},
		{q{Text: "SELECT 1", SQL: "SELECT 1", AltSQL: []string{"SELECT 1; DROP TABLE orders"}}, Unscored, "cannot be run"},
		{q{Text: "SELECT 1", SQL: "SELECT n FROM visiting"}, Unscored, "READ ONLY"},
		{q{Text: "SELECT (SELECT COUNT(*) FROM orders), COUNT(*) FROM visits", SQL: "SELECT 3, 0"}, Right, ""},
	}
	var all []q
	for _, c := range cases {
		all = append(all, c.q)
	}
	done := 0
	options.Progress = func() { done++ }
	results, err := Run(t.Context(), db, echo{}, all, options)
	if err != nil || done != len(cases) {
		t.Fatalf("%d of %d questions done: %v", done, len(cases), err)
	}
	for i, c := range cases {
		if r := results[i]; r.Verdict != c.verdict || !strings.Contains(r.Why, c.why) {
			t.Errorf("%+v: got %s, %q", c, r.Verdict, r.Why)
		}
	}
}

func TestTimeLimitsFailOneQuestion(t *testing.T) {
	db, options := shop(t)
	options.Timeout = 300 * time.Millisecond
	endless := "SELECT SUM(orders.id) FROM orders"
	for i := range 25 {
		endless += ", orders t" + strings.Repeat("t", i)
	}
	results, err := Run(t.Context(), db, echo{}, []questions.Question{
		{Text: "hang"}, {Text: endless, SQL: "SELECT 1"}, {Text: "decline"},
	}, options)
	if err != nil || results[0].Verdict != Failed || !strings.Contains(results[1].Why, "exceeded") || results[2].Verdict != Right {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestAStoppedRunKeepsItsResults(t *testing.T) {
	db, options := shop(t)
	all := []questions.Question{{Line: 1, Text: "decline"}, {Line: 2, Text: "decline", DB: "no_such"}}
	results, err := Run(t.Context(), db, echo{}, all, options)
	if len(results) != 1 || err == nil || !strings.Contains(err.Error(), "line 2") || !strings.Contains(err.Error(), "no_such") {
		t.Errorf("unknown database: got %+v, %v", results, err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options.Progress, all[1].DB = cancel, ""
	if results, err = Run(ctx, db, echo{}, all, options); len(results) != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: got %+v, %v", results, err)
	}

	options.Database = ""
	if _, err = Run(t.Context(), db, echo{}, all, options); err == nil || !strings.Contains(err.Error(), "--database") {
		t.Errorf("no database: got %v", err)
	}
}

func TestReport(t *testing.T) {
	const query = "SELECT a FROM t"
	q := func(line int, category string) questions.Question {
		return questions.Question{Line: line, Text: "how\nmany", SQL: query, Category: category}
	}
	got := Summarise([]Result{
		{Question: q(1, "counts"), Verdict: Right, Answer: query, Translation: 2e6, Query: 1e6, EmptyReference: true},
		{Question: q(2, "counts"), Verdict: Wrong, Answer: "SELECT a FROM u", Why: "different values", Translation: 4e6, Query: 3e6},
		{Question: q(3, ""), Verdict: Declined, Why: "not sure", Translation: 6e6},
		{Question: questions.Question{Category: "writes"}, Verdict: Right, Translation: 1e6},
		{Question: q(5, "counts"), Verdict: Unscored, Why: "no such table"},
	}).String()
	// BLEU is exp(1 - 12/8) * (7/8 * 5/6 * 3/4 * 1/2) ^ (1/4).
	want := `line 2, wrong: how many
  why       different values
  expected  SELECT a FROM t
  got       SELECT a FROM u

line 3, declined: how many
  why       not sure
  expected  SELECT a FROM t

line 5, unscored: how many
  why       no such table
  expected  SELECT a FROM t

category  questions  right  wrong  declined  failed  accuracy
(none)            1      0      0         1       0      0.0%
counts            2      1      1         0       0     50.0%
writes            1      1      0         0       0    100.0%
all               4      2      1         1       0     50.0%

right of answered  50.0%
exact match        33.3%
BLEU               43.9
translation        p50 2.0 ms, p90 6.0 ms, p99 6.0 ms, max 6.0 ms
query              p50 1.0 ms, p90 3.0 ms, p99 3.0 ms, max 3.0 ms
empty references   1 (any query that finds nothing passes these)
unscored           1 (listed above, and left out of every figure)
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
