package proxy

import (
	"strconv"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/schema"
)

// diagnostics is what SHOW WARNINGS gives after a statement of the proxy's own. The backend's list would be that of
// whichever dry run came last.
type diagnostics struct {
	own            []condition
	backendHasMore bool // the answer raised warnings, which the backend still holds
}

type condition struct {
	level   string
	code    int
	message string
}

// describe adds each answer's SQL and reading.
func (d *diagnostics) describe(questions []asked) {
	for _, q := range questions {
		d.own = append(d.own, condition{"Note", mysql.ER_YES, q.chosen.SQL})
		if q.chosen.Reading != "" {
			d.own = append(d.own, condition{"Note", mysql.ER_UNKNOWN_ERROR, q.chosen.Reading})
		}
	}
}

func (c *connection) noteFailure(failure *schema.Error) {
	if c.diagnostics != nil {
		c.diagnostics.own = append(c.diagnostics.own, condition{"Error", int(failure.Code), failure.Message})
	}
}

// The types are the backend's, since a client may keep them from one execution of a prepared statement for the next.
var warningColumns = []wire.Column{
	{Name: "Level", Type: wire.String}, {Name: "Code", Type: wire.Int32}, {Name: "Message", Type: wire.String},
}

// prepareWarnings has the backend prepare the statement, which MySQL refuses. The proxy answers those executions
// that follow a statement of its own.
func (c *connection) prepareWarnings(show statement.Warnings, command []byte) error {
	if c.isBorrowed() {
		if err := c.restoreSettings(); err != nil {
			return err
		}
	}
	reply := wire.NewReply(c.capabilities, wire.Statement)
	if err := c.stream(command, &reply, time.Time{}); err != nil || reply.Failed {
		c.noteForwarded(mysql.COM_STMT_PREPARE, statement.MaybeWarnings)
		return err
	}
	c.keep(reply.StatementID, &prepared{warnings: &show})
	return nil
}

func (c *connection) showWarnings(show statement.Warnings, command []byte) error {
	if err := c.collectWarnings(); err != nil {
		return err
	}
	table := wire.Table{Columns: warningColumns}
	for _, w := range c.diagnostics.own {
		if !show.ErrorsOnly || w.level == "Error" {
			table.Rows = append(table.Rows, []any{w.level, int32(w.code), w.message})
		}
	}
	if show.Count {
		count := wire.Column{Name: "@@session.warning_count", Type: wire.Integer}
		if show.ErrorsOnly {
			count.Name = "@@session.error_count"
		}
		table = wire.Table{Columns: []wire.Column{count}, Rows: [][]any{{len(table.Rows)}}}
	}
	table.Rows = table.Rows[min(int(show.Offset), len(table.Rows)):]
	table.Rows = table.Rows[:min(int(show.Limit), len(table.Rows))]
	return c.writeTable(table, command)
}

// collectWarnings moves the answer's own warnings behind the proxy's notes.
func (c *connection) collectWarnings() error {
	if !c.diagnostics.backendHasMore {
		return nil
	}
	rows, err := c.query("SHOW WARNINGS LIMIT 65535", time.Time{})
	for _, row := range rows {
		if len(row) != len(warningColumns) {
			return c.lose(wire.ErrMalformed)
		}
		for i := range row {
			row[i], _ = c.caller.results.Decode(row[i])
		}
		code, _ := strconv.Atoi(row[1])
		c.diagnostics.own = append(c.diagnostics.own, condition{row[0], code, row[2]})
	}
	c.diagnostics.backendHasMore = false
	return err
}
