package lesson

import (
	"context"
	"errors"
	"fmt"

	"askproxy/guard"
	"askproxy/schema"
	"askproxy/translate/link"
)

// entry is a stored lesson as one caller's schema and sql_mode read it. Anyone with INSERT can have written the row,
// so all that teaching checks is checked again.
type entry struct {
	record
	statement *statement
	item      link.Item       // what a term stands for
	tables    []*schema.Table // those that FROM clauses name
	probe     string          // a SELECT that the caller must be able to prepare; empty if the SQL cannot be read
	err       error
}

func newEntry(r record, s *schema.Schema, sqlMode string) *entry {
	e := &entry{record: r}
	if e.err = e.read(s, sqlMode); e.err != nil {
		return e
	}
	for _, named := range e.statement.tables {
		if t := s.Table(named.Name); t != nil {
			e.tables = append(e.tables, t)
		} else if !e.statement.defines(named.Name) {
			// MariaDB hides a view that calls a stored function from an account that may still select from it.
			e.tables = append(e.tables, &schema.Table{Name: named.Name, View: true, MayWrite: true})
		}
	}
	if f := e.formula(); f != nil {
		f.Reads = e.tables
	}
	return e
}

func (e *entry) read(s *schema.Schema, sqlMode string) (err error) {
	if e.format != Format {
		return fmt.Errorf("it is stored in format %d, and this version of askproxy reads format %d", e.format, Format)
	}
	if err := e.checkMode(sqlMode); err != nil {
		return err
	}
	if e.Example {
		if e.statement, err = parse(e.SQL, s.Name, sqlMode); err == nil {
			e.probe = e.SQL
		}
		return err
	}
	expression, err := parseExpression(e.resolved, s.Name, sqlMode)
	if err != nil {
		return err
	}
	if guard.Check(expression.probe(), sqlMode) == nil {
		e.probe = expression.probe()
	}
	e.statement = expression.statement
	e.item, err = expression.item(e.Phrase, s)
	return err
}

// failure is an error that says nothing of a lesson.
type failure struct{ error }

// fault returns why the caller cannot use the lesson now, or a failure. The server goes first, because only it can
// tell a name that has gone from one that the caller may not see.
func (e *entry) fault(ctx context.Context, conn schema.Conn) error {
	if e.probe == "" {
		return e.err
	}
	switch err := conn.Prepare(ctx, e.probe); {
	case schema.Inconclusive(err):
		return failure{err}
	case schema.Denied(err), e.err == nil:
		return err
	}
	return e.err
}

// check returns the error for a question that needs the lesson, if it cannot be used.
func (e *entry) check(ctx context.Context, conn schema.Conn) error {
	err := e.fault(ctx, conn)
	if failed, ok := errors.AsType[failure](err); ok {
		return failed.error
	}
	switch {
	case err == nil:
		return nil
	case schema.Denied(err):
		return schema.Declined("The %s needs a table or column that this connection cannot read; use other words, or have SELECT granted", e.Lesson)
	}
	return schema.Declined("The %s is out of date: %.250s. Teach it again with %s, or remove it with %s",
		e.Lesson, messageOf(err), e.Lesson.statement("CREATE OR REPLACE"), e.Lesson.statement("DROP"))
}
