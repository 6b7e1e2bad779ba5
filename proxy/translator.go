package proxy

import (
	"context"
	"time"

	"askproxy/schema"
	"askproxy/translate"
)

// Translator turns questions into SQL and keeps what users teach. Its methods are called from many goroutines.
// A Conn is good only until the call returns, and for one statement at a time.
// A *schema.Error goes to the client as it is; any other error, or a panic, fails that one statement.
type Translator interface {
	// Translate also refuses empty and overlong questions, a missing database and overload.
	Translate(ctx context.Context, conn schema.Conn, request translate.Request) (*translate.Answer, error)
	// Forget is called when an answer's SQL fails on a name or a right, so that cached translations go.
	Forget(session schema.Session)
	// Status returns the rows of SHOW ASK STATUS that are about the model and the current database.
	Status(ctx context.Context, conn schema.Conn, session schema.Session) ([]translate.Fact, error)
	// Teach and Unteach are called outside any transaction and LOCK TABLES, and with autocommit on.
	Teach(ctx context.Context, conn schema.Conn, session schema.Session, lesson translate.Lesson, replace bool) error
	Unteach(ctx context.Context, conn schema.Conn, session schema.Session, lesson translate.Lesson) error
	// Lessons lists the examples or the terms of the current database.
	Lessons(ctx context.Context, conn schema.Conn, session schema.Session, examples bool) ([]translate.Lesson, error)
}

// Outcome is how a question ended.
type Outcome string

// The outcomes of a question.
const (
	Answered    Outcome = "answered"    // its SQL ran to the end
	Explained   Outcome = "explained"   // by EXPLAIN ASK
	Prepared    Outcome = "prepared"    // its SQL became a prepared statement
	Declined    Outcome = "declined"    // error 1644
	Interrupted Outcome = "interrupted" // by KILL, or the client left
	TimedOut    Outcome = "timed_out"   // error 3024
	Failed      Outcome = "failed"      // any other error
)

// Question is the record of one question, for history, audit and metrics.
type Question struct {
	Connection uint32 // the backend's connection id
	Client     string // the client's address, which the backend does not see
	Account    string
	Database   string
	Text       string
	SQL        string // empty unless a candidate was chosen
	Confidence float64
	Outcome    Outcome
	Code       uint16        // of the error that the client got, or 0
	Elapsed    time.Duration // translation and answer together
}
