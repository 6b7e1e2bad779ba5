//go:build clients

package clients

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var picture = flag.String("picture", "", "a PNG `file` in which to keep Superset's chart")

func TestSuperset(t *testing.T) {
	const (
		dataset  = "SELECT * FROM ASK('number of customers per country')"
		ordinary = "SELECT id, name FROM customers WHERE id <= 20 ORDER BY id"
	)
	browser, err := exec.LookPath("chromium-headless-shell")
	if err != nil {
		t.Fatal(err)
	}
	cmd := command(t, "node", "scripts/superset.js", startSuperset(t), browser, cmp.Or(*picture, filepath.Join(t.TempDir(), "chart.png")),
		dataset, ordinary, "SELECT * FROM ASK('how many customers are in France?')",
		"ASK 'how many customers are in France'", "ASK how many customers are in France")
	var shown struct {
		Results [4]string
		Chart   string
	}
	if err := json.Unmarshal([]byte(mustRun(t, withLogin(cmd, startProxy(t)))), &shown); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct{ name, got, sql string }{
		{"SQL in SQL Lab", shown.Results[0], ordinary},
		{"a question in SQL Lab", shown.Results[1], inFrance},
		{"a quoted question in SQL Lab", shown.Results[2], inFrance},
		{"the chart", shown.Chart, perCountry + " ORDER BY country"},
	} {
		if want := direct(t, c.sql); c.got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, c.got, want)
		}
	}
	if bare := shown.Results[3]; !strings.Contains(bare, "Error parsing") {
		t.Errorf("a bare question gave %s, want Superset's own error", bare)
	}
}

// startSuperset returns the URL of a Superset that has an account and nothing else.
func startSuperset(t *testing.T) string {
	home := t.TempDir()
	if err := os.CopyFS(home, os.DirFS(installed("superset/home"))); err != nil {
		t.Fatal(err)
	}
	cmd := command(t, installed("superset/bin/flask"), "--app=superset.app:create_app()", "run", "--host=127.0.0.1", "--port=0")
	cmd.Env = append(cmd.Env, "SUPERSET_HOME="+home, "SUPERSET_SECRET_KEY="+rand.Text())
	return serve(t, cmd, regexp.MustCompile(`Running on (http://[\d.]+:\d+)`))
}
