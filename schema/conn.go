package schema

import (
	"context"
	"fmt"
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

// Error is a MySQL error, from the server or for the client.
type Error struct {
	Code    uint16
	State   string
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.Code, e.State, e.Message)
}
