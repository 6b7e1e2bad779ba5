package translate

import (
	"context"

	"askproxy/schema"
	"askproxy/translate/lesson"
)

// Teach checks a term or an example and stores it in the backend. Call it with autocommit on, outside any transaction.
func (t *Translator) Teach(ctx context.Context, conn schema.Conn, session schema.Session, l Lesson, replace bool) error {
	s, err := t.catalog.Load(ctx, conn, session)
	if err != nil {
		return err
	}
	defer t.cache.entries.Purge() // of every account
	return lesson.Teach(ctx, conn, session, s, l, replace)
}

// Unteach removes the term or the example that has the lesson's phrase.
func (t *Translator) Unteach(ctx context.Context, conn schema.Conn, session schema.Session, l Lesson) error {
	if _, err := t.catalog.Load(ctx, conn, session); err != nil {
		return err
	}
	defer t.cache.entries.Purge()
	return lesson.Unteach(ctx, conn, session, l)
}

// Lessons lists the examples or the terms that the caller may see, each checked anew.
func (t *Translator) Lessons(ctx context.Context, conn schema.Conn, session schema.Session, examples bool) ([]Lesson, error) {
	s, err := t.catalog.Load(ctx, conn, session)
	if err != nil {
		return nil, err
	}
	return lesson.List(ctx, conn, session, s, examples)
}
