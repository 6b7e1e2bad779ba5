package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"askproxy/internal/dbserver"
)

// logLines receives a JSON log, of which slog writes a line at a time.
type logLines chan []byte

func (l logLines) Write(line []byte) (int, error) {
	l <- append([]byte(nil), line...)
	return len(line), nil
}

// next returns the fields of the next line with that message.
func (l logLines) next(t *testing.T, message string) map[string]any {
	t.Helper()
	for {
		select {
		case line := <-l:
			var fields map[string]any
			if err := json.Unmarshal(line, &fields); err != nil {
				t.Fatal(err)
			}
			if fields["msg"] == message {
				return fields
			}
		case <-time.After(time.Minute):
			t.Fatalf("the log has no %q", message)
		}
	}
}

func fetch(t *testing.T, url string) (int, string) {
	t.Helper()
	response, err := http.Get(url)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, string(body)
}

func TestServeAuditsMeasuresAndDrains(t *testing.T) {
	backend := dbserver.Shared(t)
	database, direct := backend.DB(t, "CREATE TABLE pets (name TEXT, kind TEXT); INSERT INTO pets VALUES ('Rex', 'dog')")
	model := phrasebook{sql: map[string]string{"the dogs": "SELECT name FROM pets WHERE kind = 'dog'"}}
	command := parseServe(t, "--backend", backend.Addr, "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0", "--log-format=json")
	ctx, terminate := context.WithCancel(t.Context())
	defer terminate()
	log, served := make(logLines, 100), make(chan error, 1)
	go func() { served <- command.serve(ctx, model, log) }()
	web := "http://" + log.next(t, "monitoring")["address"].(string)
	db, err := sql.Open("mysql", "root@tcp("+log.next(t, "listening")["address"].(string)+")/"+database)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	var name string
	if err := db.QueryRow("ASK the dogs").Scan(&name); err != nil || name != "Rex" {
		t.Fatalf("got %q, %v", name, err)
	}
	line := log.next(t, "question")
	for field, want := range map[string]any{
		"database": database, "outcome": "answered", "confidence": 0.875, "question": nil,
		"sql": "select `name` from `pets` where `kind` = ?",
	} {
		if line[field] != want {
			t.Errorf("the audit line's %s is %v, want %v", field, line[field], want)
		}
	}
	if _, err := db.Exec("ASK the meaning of life"); err == nil {
		t.Error("that should have been declined")
	}
	if line := log.next(t, "question"); line["code"] != 1644.0 || !strings.Contains(line["account"].(string), "root") {
		t.Errorf("a decline left %v", line)
	}

	_, page := fetch(t, web+"/metrics")
	for _, sample := range []string{
		`askproxy_questions_total{outcome="answered"} 1`, `askproxy_questions_total{outcome="declined"} 1`,
		`askproxy_questions_total{outcome="failed"} 0`, "askproxy_question_duration_seconds_count 2",
		"askproxy_question_confidence_sum 0.875", "askproxy_connections 1",
	} {
		if !strings.Contains(page, "\n"+sample+"\n") {
			t.Errorf("/metrics lacks %s", sample)
		}
	}
	if status, body := fetch(t, web+"/readyz"); status != http.StatusOK {
		t.Errorf("/readyz gave %d %s", status, body)
	}

	tx, err := db.Begin()
	if err != nil {
		t.Fatal(err)
	}
	terminate()
	log.next(t, "draining")
	if _, err := tx.Exec("INSERT INTO pets VALUES ('Tom', 'cat')"); err != nil {
		t.Fatal(err)
	}
	ready := http.StatusOK
	for end := time.Now().Add(10 * time.Second); ready == http.StatusOK && time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		ready, _ = fetch(t, web+"/readyz")
	}
	if alive, _ := fetch(t, web+"/healthz"); alive != http.StatusOK || ready != http.StatusServiceUnavailable {
		t.Errorf("while draining, /healthz gave %d and /readyz %d", alive, ready)
	}
	if err := errors.Join(tx.Commit(), <-served, direct.QueryRow("SELECT name FROM pets WHERE kind = 'cat'").Scan(&name)); err != nil {
		t.Errorf("the open transaction should commit, and then the proxy stop: %v", err)
	}
}

func TestServeNamesABadSetting(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for setting, usage := range map[string]bool{
		"--backend=localhost": true, "--listen=3307": true, "--listen=": true, "--listen=127.0.0.1:99999": true,
		"--metrics-listen=9307": true, "--min-confidence=50": true, "--min-confidence=NaN": true,
		"--timeout=0": true, "--max-connections=0": true, "--drain-timeout=-1s": true,
		"--tls-cert=alone.pem": true, "--backend-ca=missing.pem": true,
		"--listen=" + taken.Addr().String(): false,
	} {
		ctx, cancel := context.WithCancel(t.Context())
		cancel() // so that a setting accepted by mistake does not serve for ever
		err := parseServe(t, "--backend", taken.Addr().String(), "--listen=127.0.0.1:0", setting).serve(ctx, phrasebook{}, io.Discard)
		flag, _, _ := strings.Cut(setting, "=")
		if err == nil || !strings.Contains(err.Error(), flag) || errors.As(err, &usageError{}) != usage {
			t.Errorf("%s: got %#v", setting, err)
		}
	}
}
