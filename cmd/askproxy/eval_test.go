package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"askproxy/internal/dbserver"
	"askproxy/internal/eval"
	"askproxy/schema"
	"askproxy/translate"
)

// orderCounter answers every question with the number of orders.
type orderCounter struct{}

func (orderCounter) Translate(context.Context, schema.Conn, translate.Request) (*translate.Answer, error) {
	return &translate.Answer{Candidates: []translate.Candidate{{SQL: "SELECT COUNT(*) FROM orders"}}}, nil
}

func runEval(t *testing.T, file string, args ...string) (stdout, stderr string, err error) {
	path := filepath.Join(t.TempDir(), "questions.csv")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	var command evalCommand
	if _, err := kong.Must(&command, kong.DefaultEnvars("ASKPROXY"), defaults).Parse(append(args, path)); err != nil {
		t.Fatal(err)
	}
	var out, log strings.Builder
	err = command.eval(t.Context(), func() (eval.Translator, error) { return orderCounter{}, nil }, &out, &log)
	return out.String(), log.String(), err
}

func TestEvalCommand(t *testing.T) {
	server := dbserver.Private(t)
	name, _ := server.DB(t, `CREATE TABLE orders (id INT); INSERT INTO orders VALUES (1), (2);
		CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'p@ss:/w'; GRANT SELECT ON * TO reader@'127.0.0.1'`)
	t.Setenv("ASKPROXY_PASSWORD", "p@ss:/w")
	t.Setenv("ASKPROXY_BACKEND", server.Addr)
	t.Setenv("ASKPROXY_USER", "reader")
	t.Setenv("ASKPROXY_DATABASE", name)
	const file = "question,sql\nhow many orders,SELECT COUNT(id) FROM orders;\nfirst order,SELECT MIN(id) FROM orders\n"

	stdout, stderr, err := runEval(t, file)
	if err != nil || !strings.Contains(stdout, "line 3, wrong: first order") || !strings.Contains(stderr, "(2/2)") {
		t.Errorf("got %v\n%s\n%s", err, stdout, stderr)
	}

	stdout, _, err = runEval(t, file+"tidy up,DELETE FROM orders\n", "--json")
	if err == nil || !strings.Contains(err.Error(), "1 of 3 questions were not scored") {
		t.Errorf("a reference that writes: got %v", err)
	}
	var report eval.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || report.Accuracy != 50 || len(report.Results) != 3 {
		t.Errorf("got %v\n%s", err, stdout)
	}

	for flag, want := range map[string]string{
		"--password=wrong":     "ASKPROXY_PASSWORD",
		"--database=no_such":   "no_such",
		"--backend=127.0.0.1":  "not host:port",
		"--backend-ca=eval.go": "no PEM certificate",
		"--timeout=0s":         "--timeout",
		"--min-confidence=50":  "from 0 to 1",
	} {
		if stdout, _, err := runEval(t, file, flag); err == nil || !strings.Contains(err.Error(), want) || stdout != "" {
			t.Errorf("%s: got %v, want %q", flag, err, want)
		}
	}
}

func TestEvalVerifiesARemoteBackend(t *testing.T) {
	for flags, want := range map[loginFlags]struct{ verified, mayBePlain bool }{
		{Backend: "db.example:3306", BackendTLS: "verified"}:   {verified: true},
		{Backend: "db.example:3306", BackendTLS: "unverified"}: {},
		{Backend: "[::1]:3306", BackendTLS: "verified"}:        {mayBePlain: true},
	} {
		config, err := flags.driverConfig()
		if err != nil || config.TLS.InsecureSkipVerify == want.verified || config.AllowFallbackToPlaintext != want.mayBePlain {
			t.Errorf("%+v: got %+v, %v", flags, config, err)
		}
	}
}

func TestEvalNamesAMissingFile(t *testing.T) {
	var stderr strings.Builder
	status := run([]string{"eval", "no-such.csv", "--backend=127.0.0.1:0", "--user=me"}, io.Discard, &stderr)
	if status != 1 || !strings.Contains(stderr.String(), "no-such.csv") {
		t.Errorf("status %d: %s", status, stderr.String())
	}
}
