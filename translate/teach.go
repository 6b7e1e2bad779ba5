package translate

import (
	"context"

	"askproxy/schema"
)

const untaught = "This version cannot be taught terms or examples"

// Teach refuses.
func (t *Translator) Teach(context.Context, schema.Conn, schema.Session, Lesson, bool) error {
	return declined(untaught)
}

// Unteach refuses.
func (t *Translator) Unteach(context.Context, schema.Conn, schema.Session, Lesson) error {
	return declined(untaught)
}

// Lessons refuses.
func (t *Translator) Lessons(context.Context, schema.Conn, schema.Session, bool) ([]Lesson, error) {
	return nil, declined(untaught)
}
