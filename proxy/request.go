package proxy

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/charset"
	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/schema"
)

// request is one command that holds a statement of the proxy's own, or executes one.
type request struct {
	*connection
	ctx      context.Context // ends at the deadline, with a KILL, or with the connection
	began    time.Time
	deadline time.Time
	command  []byte
}

// serve runs answer with the time limit started and the caller's session known.
func (c *connection) serve(ctx context.Context, command []byte, answer func(*request) error) error {
	r := &request{connection: c, began: time.Now(), command: command}
	r.deadline = r.began.Add(c.timeout)
	var cancel context.CancelFunc
	r.ctx, cancel = context.WithDeadline(ctx, r.deadline)
	defer cancel()
	c.diagnostics = &diagnostics{}
	if err := c.learnCaller(r.ctx); err != nil {
		return err
	}
	return answer(r)
}

// answerStatement answers a COM_QUERY or COM_STMT_PREPARE that looks like the proxy's own.
func (c *connection) answerStatement(ctx context.Context, command []byte) error {
	if wire.Command(command) == mysql.COM_STMT_PREPARE {
		c.lastPrepared = failedPrepare
	}
	return c.serve(ctx, command, func(r *request) error {
		parsed, err := statement.Parse(c.capabilities.QueryText(command), c.dialect())
		switch {
		case err != nil:
			return err
		case parsed == nil:
			_, err = r.passOn(command)
			return err
		case r.isPrepare():
			return r.prepare(parsed)
		}
		return r.answer(parsed)
	})
}

func (r *request) answer(parsed statement.Statement) error {
	switch parsed := parsed.(type) {
	case statement.Ask:
		if parsed.Explain {
			return r.explain(parsed.Question)
		}
	case statement.Set:
		return r.set(parsed)
	case statement.Show:
		return r.show(parsed)
	case statement.Teach:
		return r.teach(parsed)
	case statement.Unteach:
		return r.unteach(parsed)
	}
	return r.ask(parsed)
}

func (r *request) isPrepare() bool { return wire.Command(r.command) == mysql.COM_STMT_PREPARE }

// passOn gives a command to the backend after all, under the caller's own settings.
func (r *request) passOn(command []byte) (failed bool, err error) {
	if err := r.restoreSettings(); err != nil {
		return true, err
	}
	return r.pass(command)
}

// withText returns the request's command, attributes and all, with another statement in it.
func (r *request) withText(text string) []byte {
	kept := len(r.command) - len(r.capabilities.QueryText(r.command))
	return slices.Concat(r.command[:kept], []byte(text))
}

func (c *connection) dialect() statement.Dialect {
	return statement.Dialect{
		NoBackslashEscapes: strings.Contains(c.caller.SQLMode, "NO_BACKSLASH_ESCAPES"),
		ANSIQuotes:         strings.Contains(c.caller.SQLMode, "ANSI_QUOTES"),
		IsLeadByte:         c.caller.client.IsLeadByte,
	}
}

// decode converts the client's text to UTF-8.
func (r *request) decode(text string) (string, error) {
	decoded, ok := r.caller.client.Decode(text)
	if !ok {
		return decoded, newError(mysql.ER_INVALID_CHARACTER_STRING,
			"The text is not valid in this connection's character set, %s; use SET NAMES to name the one that the client sends",
			r.caller.client.Name)
	}
	return decoded, nil
}

// encoder makes packets in the character set that the client expects.
func (c *connection) encoder() wire.Encoder {
	// The flags that describe the session rather than a statement. The last is MariaDB's for ANSI_QUOTES.
	const lasting = mysql.SERVER_STATUS_IN_TRANS | mysql.SERVER_STATUS_AUTOCOMMIT |
		mysql.SERVER_STATUS_NO_BACKSLASH_ESCAPED | mysql.SERVER_STATUS_IN_TRANS_READONLY | 1<<15
	results := charset.UTF8
	if c.caller != nil {
		results = c.caller.results
	}
	return wire.Encoder{
		Capabilities: c.capabilities,
		Status:       c.status & lasting,
		Collation:    results.Collation,
		Encode: func(text string) string {
			encoded, _ := results.Encode(text)
			return encoded
		},
	}
}

func (c *connection) errorPayload(failure *schema.Error) []byte {
	const maxMessage = 511 // the size of a client's buffer
	encoded := *failure
	if len(encoded.Message) > maxMessage {
		encoded.Message = strings.ToValidUTF8(encoded.Message[:maxMessage-3], "") + "..."
	}
	if encode := c.encoder().Encode; encode("?") == "?" { // a client would cut UTF-16 at its first NUL
		encoded.Message = encode(encoded.Message)
	}
	return wire.ErrorPayload(&encoded)
}

func (r *request) sendOK() error { return r.loseClient(r.client.WritePackets(r.encoder().OK())) }

func (r *request) sendTable(columns []wire.Column, rows [][]any) error {
	return r.writeTable(wire.Table{Columns: columns, Rows: rows}, r.command)
}

// writeTable sends a table in the form that the command calls for.
func (c *connection) writeTable(table wire.Table, command []byte) error {
	encoder := c.encoder()
	encoder.Binary = wire.Command(command) != mysql.COM_QUERY
	return c.loseClient(c.client.WritePackets(encoder.Table(table)...))
}
