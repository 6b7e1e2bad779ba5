package schema

import (
	"context"
	"fmt"
	"time"
)

// Conn is the caller's own connection to the backend. All text is UTF-8, whatever the connection's character set.
// A refusal by the server is an *Error and leaves the connection usable; any other error is final.
type Conn interface {
	// Query runs one statement and returns all its rows. NULL is the empty string.
	Query(ctx context.Context, query string) ([][]string, error)
	// Prepare has the server check a statement without running it. A statement with parameters is an *Error.
	Prepare(ctx context.Context, query string) error
}

// Session is the state of a Conn that decides what its caller can see and how its SQL is read.
type Session struct {
	Database string // empty when none is selected
	Account  string // the authenticated account and its active roles
	MariaDB  bool
	SQLMode  string
	// InTransaction is set when the caller has a transaction open. The proxy then samples nothing.
	InTransaction bool
}

// selectWithin runs "SELECT rest" under a time limit. Each server reads its own comment and skips the other's.
// The statement needs a LIMIT, or the caller's sql_select_limit would cut it short.
func selectWithin(ctx context.Context, conn Conn, limit time.Duration, rest string) ([][]string, error) {
	return conn.Query(ctx, fmt.Sprintf("/*M! SET STATEMENT max_statement_time=%g, sql_big_selects=1 FOR */ "+
		"SELECT /*+ MAX_EXECUTION_TIME(%d) SET_VAR(sql_big_selects=ON) */ %s", limit.Seconds(), limit.Milliseconds(), rest))
}
