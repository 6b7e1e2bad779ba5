package dbserver

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"
)

var (
	shared      *Server
	startShared = sync.OnceValue(func() (err error) {
		shared, err = Start(context.Background(), Options{Kind: TestKind()})
		return err
	})
	databases atomic.Int64
)

// TestKind is the kind of server that tests run against: ASKPROXY_TEST_SERVER, or else whichever is installed.
func TestKind() Kind { return Kind(os.Getenv("ASKPROXY_TEST_SERVER")) }

// Main is the body of TestMain for a package that calls Shared.
func Main(m *testing.M) {
	m.Run()
	if shared != nil {
		shared.Stop()
	}
}

// Shared returns the test binary's one server, started at the first call. Tests must leave its global state alone.
func Shared(t testing.TB) *Server {
	t.Helper()
	if err := startShared(); err != nil {
		t.Fatal(err)
	}
	return shared
}

// Private starts a server for one test, with extra command-line flags.
func Private(t testing.TB, flags ...string) *Server {
	t.Helper()
	s, err := Start(t.Context(), Options{Kind: TestKind(), Flags: flags})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

// DB loads a script into a fresh database. It returns the name, and root's connections, which close with the test.
func (s *Server) DB(t testing.TB, script string) (string, *sql.DB) {
	t.Helper()
	name := fmt.Sprintf("test%d", databases.Add(1))
	if err := s.Load(t.Context(), name, script); err != nil {
		t.Fatal(err)
	}
	db, err := s.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return name, db
}
