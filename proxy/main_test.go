package proxy

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	driver "github.com/go-sql-driver/mysql"

	"askproxy/internal/dbserver"
	"askproxy/schema"
	"askproxy/translate"
)

func TestMain(m *testing.M) {
	dbserver.Main(m)
	stopTunedServer()
}

const shop = `
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), city VARCHAR(40));
INSERT INTO customers VALUES (1, 'Ada', 'Leeds'), (2, 'Björn', 'Malmö'), (3, 'Cyd', 'Łódź');
CREATE TABLE visits (n INT);`

var answers = map[string]string{
	"how many customers": "SELECT COUNT(*) AS n FROM customers",
	"what's the total?":  "SELECT SUM(id) AS total FROM customers",
	"names, last first":  "SELECT name FROM customers ORDER BY id DESC",
	"who is in Malmö":    "SELECT name FROM customers WHERE city = 'Malmö'",
	"who is in lodz":     "SELECT name FROM customers WHERE city = 'Łódź'",
}

// script is a Translator that knows the answers above, takes a question that is a SELECT for its own answer, and
// declines the rest. Like the real one, it has the backend prepare what it returns.
type script struct {
	// before, if set, runs first in Translate.
	before func(context.Context, schema.Conn, translate.Request) error

	mu        sync.Mutex
	requests  []translate.Request
	forgotten int
	cache     map[string]string // answers given unchecked, until Forget
}

func (s *script) Translate(ctx context.Context, conn schema.Conn, request translate.Request) (*translate.Answer, error) {
	s.mu.Lock()
	s.requests = append(s.requests, request)
	sql, cached := s.cache[request.Question]
	s.mu.Unlock()
	if s.before != nil {
		if err := s.before(ctx, conn, request); err != nil {
			return nil, err
		}
	}
	if !cached {
		if sql = answers[request.Question]; strings.HasPrefix(request.Question, "SELECT") {
			sql = request.Question
		}
		if sql == "" {
			return &translate.Answer{Decline: "no column holds «" + request.Question + "»"}, nil
		}
		if err := conn.Prepare(ctx, sql); err != nil {
			return nil, err
		}
	}
	answer := &translate.Answer{Thread: []string{request.Question}, Candidates: []translate.Candidate{
		{SQL: sql, Reading: "the reading", Confidence: 0.75, Checks: "prepared", MayWrite: strings.HasSuffix(sql, "AS viewed")},
		{SQL: "SELECT 2", Reading: "two", Confidence: 0.125},
	}}
	if request.MinConfidence > 0.75 {
		answer.Decline = "not sure enough"
	}
	return answer, nil
}

func (s *script) Forget(schema.Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forgotten, s.cache = s.forgotten+1, nil
}

func (s *script) Status(_ context.Context, _ schema.Conn, session schema.Session) ([]translate.Fact, error) {
	return []translate.Fact{{Name: "database", Value: session.Database}}, nil
}

func (s *script) Teach(ctx context.Context, conn schema.Conn, session schema.Session, lesson translate.Lesson, replace bool) error {
	verb := map[bool]string{false: "INSERT", true: "REPLACE"}[replace]
	_, err := conn.Query(ctx, fmt.Sprintf("%s INTO lessons VALUES (%t, %s, %s)", verb, lesson.Example,
		schema.Literal(lesson.Phrase, session.SQLMode), schema.Literal(lesson.SQL, session.SQLMode)))
	return err
}

func (s *script) Unteach(ctx context.Context, conn schema.Conn, session schema.Session, lesson translate.Lesson) error {
	_, err := conn.Query(ctx, fmt.Sprintf("DELETE FROM lessons WHERE example = %t AND phrase = %s",
		lesson.Example, schema.Literal(lesson.Phrase, session.SQLMode)))
	return err
}

func (s *script) Lessons(ctx context.Context, conn schema.Conn, _ schema.Session, examples bool) (lessons []translate.Lesson, _ error) {
	rows, err := conn.Query(ctx, fmt.Sprintf("SELECT phrase, body FROM lessons WHERE example = %t", examples))
	for _, row := range rows {
		lessons = append(lessons, translate.Lesson{Example: examples, Phrase: row[0], SQL: row[1]})
	}
	return lessons, err
}

func (s *script) last() translate.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[len(s.requests)-1]
}

func (s *script) asked() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.requests)
}

// rig is a proxy in front of a database of its own.
type rig struct {
	*Server
	t         testing.TB
	backend   *dbserver.Server
	database  string
	root      *sql.DB
	script    *script
	addr      string
	questions chan Question
	stop      func()
	stopped   chan error
}

// newRig starts a proxy on the shared server. Each option may change the rig or its config before it serves.
func newRig(t testing.TB, ddl string, options ...func(*rig, *Config)) *rig {
	t.Helper()
	return newRigOn(t, dbserver.Shared(t), ddl, options...)
}

func newRigOn(t testing.TB, backend *dbserver.Server, ddl string, options ...func(*rig, *Config)) *rig {
	t.Helper()
	r := &rig{t: t, backend: backend, script: &script{}, questions: make(chan Question, 1000), stopped: make(chan error, 1)}
	r.database, r.root = backend.DB(t, shop+ddl)
	config := Config{Backend: backend.Addr, MinConfidence: 0.5, Version: "1.2.3", Logger: slog.New(slog.DiscardHandler)}
	config.OnQuestion = func(q Question) {
		select {
		case r.questions <- q:
		default:
		}
	}
	r.Server = &Server{}
	for _, option := range options {
		option(r, &config)
	}
	isLoopback := r.isLoopback
	r.Server = must(New(config, r.script))
	if isLoopback != nil {
		r.isLoopback = isLoopback
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.addr = listener.Addr().String()
	var ctx context.Context
	ctx, r.stop = context.WithCancel(context.Background())
	go func() {
		r.stopped <- r.Serve(ctx, listener)
		close(r.stopped)
	}()
	t.Cleanup(func() {
		r.stop()
		if err := <-r.stopped; err != nil {
			t.Error(err)
		}
	})
	return r
}

func before(f func(context.Context, schema.Conn, translate.Request) error) func(*rig, *Config) {
	return func(r *rig, _ *Config) { r.script.before = f }
}

// remoteBackend makes the proxy treat its backend as if it were across a network.
func remoteBackend(r *rig, _ *Config) { r.isLoopback = func(net.IP) bool { return false } }

// user makes an account whose name is unique to the rig, with the given rights on its database.
func (r *rig) user(name, identified, rights string) string {
	name += "_" + r.database
	r.exec(fmt.Sprintf("CREATE USER %s@'127.0.0.1' %s", name, identified))
	r.exec(fmt.Sprintf("GRANT %s ON %s.* TO %s@'127.0.0.1'", rights, r.database, name))
	return name
}

func (r *rig) exec(query string) {
	r.t.Helper()
	if _, err := r.root.Exec(query); err != nil {
		r.t.Fatal(query, err)
	}
}

func (r *rig) value(query string, args ...any) (value string) {
	r.t.Helper()
	if err := r.root.QueryRow(query, args...).Scan(&value); err != nil {
		r.t.Fatal(query, err)
	}
	return value
}

// client is one connection of go-sql-driver through the proxy.
type client struct {
	t testing.TB
	*sql.Conn
	db *sql.DB
}

func (r *rig) tryConnect(account, parameters string) (*client, error) {
	config := must(driver.ParseDSN(fmt.Sprintf("%s@tcp(%s)/%s?%s", account, r.addr, r.database, parameters)))
	config.Logger = &driver.NopLogger{}
	return r.tryConfig(config)
}

func (r *rig) tryConfig(config *driver.Config) (*client, error) {
	c := &client{t: r.t, db: sql.OpenDB(must(driver.NewConnector(config)))}
	var err error
	if c.Conn, err = c.db.Conn(context.Background()); err != nil {
		return nil, errors.Join(err, c.db.Close())
	}
	r.t.Cleanup(c.close)
	return c, nil
}

func (r *rig) connect(account, parameters string) *client {
	r.t.Helper()
	c, err := r.tryConnect(account, parameters)
	if err != nil {
		r.t.Fatal(err)
	}
	return c
}

func (c *client) close() { _, _ = c.Close(), c.db.Close() }

// render joins values with "|", rows with ";" and results with "/".
func render(rows *sql.Rows, err error) (string, error) {
	if err != nil {
		return "", err
	}
	var results []string
	for more := true; more; more = rows.NextResultSet() {
		var lines []string
		for rows.Next() {
			cells := make([]any, len(must(rows.Columns())))
			for i := range cells {
				cells[i] = new(sql.NullString)
			}
			if err := rows.Scan(cells...); err != nil {
				return "", err
			}
			var line []string
			for _, cell := range cells {
				line = append(line, cell.(*sql.NullString).String)
			}
			lines = append(lines, strings.Join(line, "|"))
		}
		results = append(results, strings.Join(lines, ";"))
	}
	return strings.Join(results, "/"), errors.Join(rows.Err(), rows.Close())
}

func (c *client) try(query string, args ...any) (string, error) {
	return render(c.QueryContext(context.Background(), query, args...))
}

func (c *client) get(query string, args ...any) string {
	c.t.Helper()
	got, err := c.try(query, args...)
	if err != nil {
		c.t.Fatalf("%.200s: %v", query, err)
	}
	return got
}

func (c *client) run(queries ...string) {
	c.t.Helper()
	for _, query := range queries {
		c.get(query)
	}
}

func (c *client) want(query, want string) {
	c.t.Helper()
	if got := c.get(query); got != want {
		c.t.Errorf("%.200s\n got %q\nwant %q", query, got, want)
	}
}

func (c *client) fails(query string, code uint16, part string) {
	c.t.Helper()
	_, err := c.try(query)
	wantError(c.t, err, code, part)
}

// start runs a query in the background.
func (c *client) start(query string) <-chan error {
	result := make(chan error, 1)
	go func() {
		_, err := c.try(query)
		result <- err
	}()
	return result
}

func wantError(t testing.TB, err error, code uint16, part string) {
	t.Helper()
	got, _ := errors.AsType[*schema.Error](err)
	if e, ok := errors.AsType[*driver.MySQLError](err); ok {
		got = &schema.Error{Code: e.Number, Message: e.Message}
	}
	if got == nil || got.Code != code || !strings.Contains(got.Message, part) {
		t.Errorf("got %v, want error %d with %q", err, code, part)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}

// awaitRunning waits until the backend is running a statement that starts with the given text.
func (r *rig) awaitRunning(text string) {
	r.t.Helper()
	eventually(r.t, text, func() bool {
		return r.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE db = ? AND info LIKE ?", r.database, text+"%") != "0"
	})
}

func (r *rig) awaitNoClients() {
	r.t.Helper()
	eventually(r.t, "the proxy lets go of its clients", func() bool { return r.Connections() == 0 })
}
