package main

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"
	driver "github.com/go-sql-driver/mysql"

	"askproxy/bench/rig"
	"askproxy/schema"
)

// client is one connection. After a fault it does nothing, and keeps the fault in err.
type client struct {
	*schema.DB
	ctx  context.Context
	pool *sql.DB
	conn *sql.Conn
	db   string
	err  error
}

func dial(ctx context.Context, addr, db string) (*client, error) {
	pool := sql.OpenDB(rig.Connector(addr, db))
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &client{DB: schema.NewDB(conn), ctx: ctx, pool: pool, conn: conn, db: db}, nil
}

func (c *client) close() { _ = errors.Join(c.conn.Close(), c.pool.Close()) }

// timing is how long a statement took, to its last row.
type timing struct {
	seconds  float64
	declined bool
}

// badAnswers are errors that a wrong query may meet as it runs. They count as declined.
var badAnswers = []uint16{mysql.ER_SIGNAL_EXCEPTION, mysql.ER_SUBQUERY_NO_1_ROW}

func (c *client) time(query func(context.Context) (*sql.Rows, error)) timing {
	if c.err = cmp.Or(c.err, c.ctx.Err()); c.err != nil {
		return timing{}
	}
	began := time.Now()
	// The driver would hand a context that can end to another goroutine, which costs a good part of a look-up.
	rows, err := query(context.WithoutCancel(c.ctx))
	if err == nil {
		err = errors.Join(rows.Close(), rows.Err()) // Close reads past every row
	}
	t := timing{seconds: time.Since(began).Seconds()}
	if refusal, ok := errors.AsType[*driver.MySQLError](err); ok && slices.Contains(badAnswers, refusal.Number) {
		t.declined, err = true, nil
	}
	c.err = err
	return t
}

func (c *client) run(statement string) timing {
	return c.time(func(ctx context.Context) (*sql.Rows, error) { return c.conn.QueryContext(ctx, statement) })
}

// prepareAndRun times the two together.
func (c *client) prepareAndRun(statement string) timing {
	var prepared *sql.Stmt
	t := c.time(func(ctx context.Context) (rows *sql.Rows, err error) {
		if prepared, err = c.conn.PrepareContext(ctx, statement); err != nil {
			return nil, err
		}
		return prepared.QueryContext(ctx)
	})
	if prepared != nil {
		c.err = errors.Join(c.err, prepared.Close())
	}
	return t
}

// ask puts the question in a form such as "ASK %s", after its earlier turns, and times only the question itself.
func (c *client) ask(form string, q question) timing {
	c.use(q.db)
	for _, turn := range q.earlier {
		c.run("ASK " + quote(turn))
	}
	return c.run(fmt.Sprintf(form, quote(q.text)))
}

func (c *client) use(db string) {
	if c.db != db {
		c.db = db
		c.run("USE " + schema.Quote(db))
	}
}

// firstRow returns nil if the statement is declined.
func (c *client) firstRow(statement string) []string {
	rows, err := c.Query(c.ctx, statement)
	if refusal, ok := errors.AsType[*schema.Error](err); c.err == nil && (!ok || refusal.Code != mysql.ER_SIGNAL_EXCEPTION) {
		c.err = err
	}
	if len(rows) == 0 {
		return nil
	}
	return rows[0]
}

// lastSQL returns the SQL of the answer that has just run.
func (c *client) lastSQL() string {
	if note := c.firstRow("SHOW WARNINGS"); note != nil {
		return note[2]
	}
	return ""
}

func quote(text string) string { return "'" + mysql.Escape(strings.TrimSpace(text)) + "'" }
