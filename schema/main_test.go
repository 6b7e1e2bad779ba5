package schema_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"askproxy/internal/dbserver"
	"askproxy/schema"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

// caller is one connection, which counts its statements.
type caller struct {
	*schema.DB
	t       testing.TB
	raw     *sql.Conn
	queries []string
}

func connect(t testing.TB, db *sql.DB) *caller {
	t.Helper()
	conn, err := db.Conn(t.Context())
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	return &caller{DB: schema.NewDB(conn), t: t, raw: conn}
}

// newDatabase returns root's connection to a new database.
func newDatabase(t testing.TB, script string) *caller {
	t.Helper()
	_, db := dbserver.Shared(t).DB(t, script)
	return connect(t, db)
}

// account creates a user with the grants and connects as it.
func (c *caller) account(name string, grants ...string) *caller {
	c.t.Helper()
	c.exec("CREATE USER " + name)
	c.t.Cleanup(func() {
		_, err := c.raw.ExecContext(context.Background(), "DROP USER "+name)
		must(c.t, err)
	})
	for _, grant := range grants {
		c.exec("GRANT " + grant + " TO " + name)
	}
	return c.as(name)
}

// as opens another connection to the same database.
func (c *caller) as(user string) *caller {
	c.t.Helper()
	db, err := sql.Open("mysql", fmt.Sprintf("%s@tcp(%s)/%s", user, dbserver.Shared(c.t).Addr, c.session().Database))
	must(c.t, err)
	c.t.Cleanup(func() { _ = db.Close() })
	return connect(c.t, db)
}

func (c *caller) Query(ctx context.Context, query string) ([][]string, error) {
	c.queries = append(c.queries, query)
	return c.DB.Query(ctx, query)
}

func (c *caller) exec(statements ...string) {
	c.t.Helper()
	for _, statement := range statements {
		_, err := c.raw.ExecContext(c.t.Context(), statement)
		must(c.t, err)
	}
}

func (c *caller) session() schema.Session {
	c.t.Helper()
	session, err := c.Session(c.t.Context())
	must(c.t, err)
	return session
}

func (c *caller) load(catalog *schema.Catalog) *schema.Schema {
	c.t.Helper()
	c.queries = nil
	s, err := catalog.Load(c.t.Context(), c, c.session())
	must(c.t, err)
	return s
}

// newCatalog returns a catalog whose clock stands still but for wait.
func newCatalog(options schema.Options) (catalog *schema.Catalog, wait func(time.Duration)) {
	catalog, now := schema.NewCatalog(options), time.Now()
	catalog.SetClock(func() time.Time { return now })
	return catalog, func(d time.Duration) { now = now.Add(d) }
}

func fresh() *schema.Catalog {
	catalog, _ := newCatalog(schema.Options{})
	return catalog
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func wantError(t testing.TB, err error, code uint16, text string) {
	t.Helper()
	if e, ok := errors.AsType[*schema.Error](err); !ok || e.Code != code || !strings.Contains(e.Message, text) {
		t.Errorf("got %v, want error %d with %q", err, code, text)
	}
}

func names(columns []*schema.Column) string {
	var all []string
	for _, c := range columns {
		all = append(all, c.Name)
	}
	return strings.Join(all, ",")
}

func tablesOf(s *schema.Schema) string {
	var all []string
	for _, t := range s.Tables {
		all = append(all, t.Name+"("+names(t.Columns)+")")
	}
	return strings.Join(all, " ")
}

// keysOf writes a declared key with > and an inferred one with ~.
func keysOf(keys []*schema.Key) string {
	var all []string
	for _, key := range keys {
		arrow := map[bool]string{false: ">", true: "~"}[key.Inferred]
		all = append(all, key.Child().Name+"."+names(key.From)+arrow+key.Parent().Name+"."+names(key.To))
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

func valuesOf(c *schema.Column) string {
	if c.Complete {
		return strings.Join(c.Values, "|")
	}
	return strings.Join(c.Values, "|") + "..."
}
