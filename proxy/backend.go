package proxy

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
	"askproxy/schema"
)

// maxOwnRow is the most that a server sends in one row.
const maxOwnRow = 1 << 30

// call runs a command of the proxy's own, of which the client sees nothing. A refusal is a *schema.Error.
func (c *connection) call(command []byte, deadline time.Time) (reply wire.Reply, rows [][]string, err error) {
	if err := c.send(command, deadline); err != nil {
		return reply, nil, err
	}
	reply = wire.NewReply(c.capabilities, wire.ShapeOf(command))
	reply.ClearStatus = c.borrowedStatus()
	defer c.noteStatus(&reply)
	for !reply.Done() {
		payload, err := c.backend.ReadPacket(maxOwnRow)
		if err != nil {
			return reply, nil, c.lose(err)
		}
		switch isRow := reply.Next(payload); {
		case reply.Failed:
			return reply, nil, wire.ParseError(payload)
		case reply.WantsFile:
			return reply, nil, c.lose(wire.ErrMalformed)
		case isRow:
			row, err := wire.ParseRow(payload)
			if err != nil {
				return reply, nil, c.lose(err)
			}
			rows = append(rows, row)
		}
	}
	return reply, rows, nil
}

func (c *connection) query(sql string, deadline time.Time) ([][]string, error) {
	_, rows, err := c.call(c.capabilities.Query(sql), deadline)
	return rows, err
}

func prepareCommand(sql string) []byte { return append([]byte{mysql.COM_STMT_PREPARE}, sql...) }

// lentConn is the schema.Conn that a Translator gets: the caller's connection, for the length of one call.
type lentConn struct {
	c        *connection
	deadline time.Time
	writable bool

	mu    sync.Mutex
	ended error // why it can no longer be used
}

var errReturned = errors.New("the caller's connection was used after its statement ended")

// lend runs use on the caller's connection. ctx has the statement's deadline.
func (c *connection) lend(ctx context.Context, writable bool, use func(schema.Conn) error) (err error) {
	conn := &lentConn{c: c, writable: writable}
	conn.deadline, _ = ctx.Deadline()
	defer func() {
		conn.mu.Lock()
		defer conn.mu.Unlock()
		switch cause := recover(); {
		case cause != nil:
			c.logPanic(cause)
			err = newError(mysql.ER_UNKNOWN_ERROR, "askproxy failed on this statement because of a bug; its log has the details")
		case conn.ended != nil:
			err = conn.ended
		case ctx.Err() != nil && (err != nil || !writable): // what has been written stays written
			err = whyEnded(ctx)
		}
		conn.ended = errReturned
	}()
	return use(conn)
}

// whyEnded returns the error for a statement whose context is done.
func whyEnded(ctx context.Context) error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return finalError{errTimedOut}
	}
	return finalError{errInterrupted}
}

func (l *lentConn) Query(ctx context.Context, query string) (rows [][]string, err error) {
	err = l.run(ctx, func() error {
		rows, err = l.c.query(query, l.deadline)
		return err
	})
	return rows, err
}

func (l *lentConn) Prepare(ctx context.Context, query string) error {
	return l.run(ctx, func() error {
		reply, _, err := l.c.call(prepareCommand(query), l.deadline)
		if err != nil {
			return err
		}
		closing := binary.LittleEndian.AppendUint32([]byte{mysql.COM_STMT_CLOSE}, reply.StatementID)
		if err := l.c.send(closing, l.deadline); err != nil || reply.Parameters == 0 {
			return err
		}
		return newError(mysql.ER_WRONG_ARGUMENTS, "The statement has a parameter (?), which nothing would fill")
	})
}

// run does not give up when ctx ends in the middle of a statement, which would cost the connection.
// The backend's own time limit ends the statement instead.
func (l *lentConn) run(ctx context.Context, statement func() error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended != nil {
		return l.ended
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := l.c.applySettings(l.c.ownSettings(l.deadline, l.writable), l.deadline); err != nil {
		l.ended = finalError{clientError(asTimeout(err))}
		return l.ended
	}
	err := statement()
	switch code := codeOf(err); {
	case l.c.lost != nil:
		l.ended = l.c.lost
	case code == mysql.ER_LOCK_WAIT_TIMEOUT && time.Now().After(l.deadline):
		l.ended = finalError{errTimedOut}
	case code == mysql.ER_QUERY_INTERRUPTED, code == mysql.ER_LOCK_WAIT_TIMEOUT, code == mysql.ER_MAX_PREPARED_STMT_COUNT_REACHED,
		code == mysql.ER_LOCK_DEADLOCK && !l.writable: // which may have rolled the caller's transaction back
		// These say nothing of the statement, so going on without it would change the answer.
		l.ended = finalError{clientError(err)}
	default:
		return err
	}
	return l.ended
}

// asTimeout gives both servers' errors for a time limit one code and one message.
func asTimeout(err error) error {
	if refusal, ok := errors.AsType[*schema.Error](err); ok && (refusal.Code == codeStatementTimeout || refusal.Code == codeQueryTimeout) {
		return errTimedOut
	}
	return err
}
