package schema

import (
	"errors"
	"fmt"
	"slices"
)

// Error is a MySQL error, from the server or for the client.
type Error struct {
	Code    uint16
	State   string
	Message string
}

func (e *Error) Error() string {
	return fmt.Sprintf("ERROR %d (%s): %s", e.Code, e.State, e.Message)
}

// Declined is the error for a question or a lesson that is turned down.
func Declined(format string, args ...any) error {
	return &Error{Code: 1644, State: "45000", Message: fmt.Sprintf(format, args...)}
}

// Code returns the code of an *Error, and 0 for any other error or none.
func Code(err error) uint16 {
	if refusal, ok := errors.AsType[*Error](err); ok {
		return refusal.Code
	}
	return 0
}

func refused(err error) bool { return Code(err) != 0 }

// Denied reports a refusal for lack of a right on a database, a table or a column.
func Denied(err error) bool { return slices.Contains([]uint16{1044, 1142, 1143}, Code(err)) }

// Stale reports a refusal about a name or a right, which means that the schema has changed since the SQL was made.
func Stale(err error) bool {
	return Denied(err) || slices.Contains([]uint16{1049, 1052, 1054, 1146, 1356}, Code(err))
}

// Inconclusive reports an error that says nothing of a statement: a lock, a KILL, a limit or a broken connection.
func Inconclusive(err error) bool {
	return err != nil && slices.Contains([]uint16{0, 1100, 1205, 1317, 1461, 1969, 3024}, Code(err))
}
