package lesson

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"askproxy/schema"
)

// The longest phrases, in characters. An example's is that of a question.
const (
	maxTerm     = 64
	maxQuestion = 1000
)

// CREATE is for the first lesson. The servers also want it in a GRANT on a table that does not exist yet.
const teachingRights = "CREATE, SELECT, INSERT, DELETE"

// Teach checks a lesson against the caller's schema and on the caller's connection, and then stores it.
func Teach(ctx context.Context, conn schema.Conn, session schema.Session, s *schema.Schema, l Lesson, replace bool) error {
	l.Phrase = strings.TrimSpace(l.Phrase)
	limit := maxTerm
	if l.Example {
		limit = maxQuestion
	}
	if len(schema.Words(l.Phrase)) == 0 || utf8.RuneCountInString(l.Phrase) > limit {
		return schema.Declined("The %s needs a word, and at most %d characters", l.kind(), limit)
	}
	r := record{Lesson: l, format: Format, resolved: l.SQL, sqlMode: session.SQLMode}
	var err error
	if !l.Example {
		var e *expression
		if e, err = parseExpression(l.SQL, s.Name, session.SQLMode); err == nil {
			r.resolved, err = e.resolve(s)
		}
	}
	if err == nil {
		err = newEntry(r, s, session.SQLMode).fault(ctx, conn)
	}
	if failed, ok := errors.AsType[failure](err); ok {
		return failed.error
	}
	if err != nil {
		return schema.Declined("The %s cannot be taught: %s", l, messageOf(err))
	}
	st := store{conn, session}
	err = st.write(ctx, r, replace)
	if schema.Code(err) == duplicate {
		return &schema.Error{Code: duplicate, State: "23000", Message: "The " + l.String() + " exists; change it with " + l.statement("CREATE OR REPLACE")}
	}
	return st.needsGrant(ctx, err, "teach in this database", teachingRights)
}

// Unteach removes the lesson of a kind that has a phrase, whatever its format or state.
func Unteach(ctx context.Context, conn schema.Conn, session schema.Session, l Lesson) error {
	st := store{conn, session}
	_, known, err := st.count(ctx, l)
	switch err = unlessAbsent(err); {
	case err == nil && !known:
		return &schema.Error{Code: 1091, State: "42000", Message: "There is no " + l.String() + "; see " + l.statement("SHOW") + "S"}
	case err == nil:
		err = st.change(ctx, "DELETE FROM "+st.table()+" WHERE "+where(l))
	}
	return st.needsGrant(ctx, err, "drop what this database was taught", teachingRights)
}

// List returns the examples or the terms by their phrases, but for those that need a right that the caller lacks.
func List(ctx context.Context, conn schema.Conn, session schema.Session, s *schema.Schema, examples bool) ([]Lesson, error) {
	st := store{conn, session}
	records, _, err := st.read(ctx)
	if err != nil {
		return nil, st.needsGrant(ctx, err, "read what this database was taught", "SELECT")
	}
	var lessons []Lesson
	for _, r := range records {
		if r.Example != examples {
			continue
		}
		err := newEntry(r, s, session.SQLMode).fault(ctx, conn)
		if failed, ok := errors.AsType[failure](err); ok {
			return nil, failed.error
		}
		if err != nil {
			r.Problem = messageOf(err)
		}
		if !schema.Denied(err) {
			lessons = append(lessons, r.Lesson)
		}
	}
	slices.SortFunc(lessons, func(a, b Lesson) int { return strings.Compare(schema.Fold(a.Phrase), schema.Fold(b.Phrase)) })
	return lessons, nil
}

func messageOf(err error) string {
	if refusal, ok := errors.AsType[*schema.Error](err); ok {
		return refusal.Message
	}
	return err.Error()
}
