package proxy

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/charset"
	"askproxy/proxy/wire"
	"askproxy/schema"
)

// The session variables that the proxy borrows. It sets only those that differ from what it needs, and puts the
// caller's values back when the caller next sends something that is not ASK. So a question after a question
// costs one statement, and the backend still has that statement's warnings.
const (
	clientCharset = iota
	connectionCollation
	resultsCharset
	selectLimit
	bigSelects
	lockWait
	timeLimit
	readOnly
	autocommit
	variableCount
)

// settings holds a SQL literal for each borrowed variable.
type settings [variableCount]string

var (
	mysqlVariables = settings{"character_set_client", "collation_connection", "character_set_results", "sql_select_limit",
		"sql_big_selects", "lock_wait_timeout", "max_execution_time", "transaction_read_only", "autocommit"}
	mariaDBVariables = func() settings {
		names := mysqlVariables
		names[timeLimit], names[readOnly] = "max_statement_time", "tx_read_only"
		return names
	}()
)

// maxLockWait bounds the wait of a dry run behind DDL, which no statement time limit covers.
const maxLockWait = 5 * time.Second

// caller is the client's session as the client left it.
type caller struct {
	schema.Session
	settings                    settings
	client, connection, results charset.Charset
}

func (c *connection) variables() *settings {
	if c.greeting.MariaDB {
		return &mariaDBVariables
	}
	return &mysqlVariables
}

// learnCaller brings c.caller up to date, with no round trip if only SELECTs and questions have run since it last did.
func (c *connection) learnCaller(ctx context.Context) error {
	deadline, _ := ctx.Deadline()
	var err error
	if c.caller == nil {
		err = c.readCaller(deadline)
	} else if c.statusUnsure {
		_, _, err = c.call([]byte{mysql.COM_PING}, deadline)
	}
	if err == nil {
		// A savepoint before the first table is touched starts no transaction, but a commit would drop it.
		c.caller.InTransaction = c.status&mysql.SERVER_STATUS_IN_TRANS != 0 || c.savepoint && c.caller.settings[autocommit] == "0"
	}
	return err
}

func (c *connection) readCaller(deadline time.Time) error {
	values := []string{"DATABASE()", "CURRENT_USER()", "CURRENT_ROLE()", "@@sql_mode", "@@character_set_connection"}
	for i, name := range c.variables() {
		if i >= selectLimit {
			name += "+0" // MariaDB would spell a switch ON or OFF
		}
		values = append(values, "@@SESSION."+name)
	}
	// As binary and with a LIMIT, so that neither character_set_results nor sql_select_limit has a say.
	const before, after = "CAST(CONVERT(", " USING utf8mb4) AS BINARY)"
	rows, err := c.query("SELECT "+before+strings.Join(values, after+","+before)+after+" LIMIT 1", deadline)
	if err != nil {
		return err
	}
	if len(rows) != 1 || len(rows[0]) != len(values) {
		return c.lose(wire.ErrMalformed)
	}
	row := rows[0]
	who := &caller{Session: schema.Session{Database: row[0], Account: row[1], SQLMode: row[3], MariaDB: c.greeting.MariaDB}}
	if roles := row[2]; roles != "" && roles != "NONE" {
		who.Account += " with " + roles
	}
	who.settings = settings(row[len(row)-variableCount:])
	who.client, who.connection = charset.Named(who.settings[clientCharset]), charset.Named(row[4])
	who.results = charset.Named(who.settings[resultsCharset])
	for i, name := range who.settings[:selectLimit] {
		if who.settings[i] = "'" + name + "'"; name == "" {
			who.settings[i] = "NULL"
		}
	}
	c.caller, c.current = who, who.settings
	return nil
}

// guardedSettings are the caller's, made read-only. Autocommit keeps a statement from opening a transaction.
// Inside one neither can be changed.
func (c *connection) guardedSettings() settings {
	want := c.caller.settings
	if !c.caller.InTransaction {
		want[readOnly], want[autocommit] = "1", "1"
	}
	return want
}

// ownSettings are for the translator's statements, which nothing that the caller has set may bend.
func (c *connection) ownSettings(deadline time.Time, writable bool) settings {
	want := c.guardedSettings()
	if writable {
		want[readOnly] = c.caller.settings[readOnly]
	}
	c.readUTF8(&want)
	want[resultsCharset], want[selectLimit], want[bigSelects] = "'utf8mb4'", "18446744073709551615", "1"
	left := c.timeLeft(deadline)
	want[lockWait] = strconv.Itoa(int(math.Ceil(min(left, maxLockWait).Seconds())))
	want[timeLimit] = c.timeLiteral(left)
	return want
}

// readUTF8 makes the backend read statements as UTF-8, and keeps the caller's collation where it can.
func (c *connection) readUTF8(want *settings) {
	want[clientCharset] = "'utf8mb4'"
	if c.caller.connection.Name != "utf8mb4" {
		want[connectionCollation] = "'utf8mb4_general_ci'"
	}
}

// limitTime makes the backend stop at the deadline, or at the caller's own limit if that is sooner.
func (c *connection) limitTime(want *settings, deadline time.Time) {
	ours := c.timeLiteral(c.timeLeft(deadline))
	limit, _ := strconv.ParseFloat(ours, 64)
	if theirs, _ := strconv.ParseFloat(want[timeLimit], 64); theirs == 0 || theirs > limit {
		want[timeLimit] = ours
	}
}

// timeLeft is rounded up in steps of a fiftieth of the limit, so that quick questions all get the same and need no SET.
func (c *connection) timeLeft(deadline time.Time) time.Duration {
	step := min(max(c.timeout/50, time.Millisecond), grace/4)
	spent := c.timeout - time.Until(deadline)
	return max(c.timeout-spent.Truncate(step), time.Millisecond)
}

func (c *connection) timeLiteral(limit time.Duration) string {
	if c.greeting.MariaDB {
		return strconv.FormatFloat(limit.Seconds(), 'f', 3, 64)
	}
	return strconv.FormatInt(limit.Milliseconds(), 10)
}

func (c *connection) applySettings(want settings, deadline time.Time) error {
	if want == c.current {
		return nil
	}
	var assignments []string
	for i, name := range c.variables() {
		if want[i] != c.current[i] {
			assignments = append(assignments, name+"="+want[i])
			c.current[i] = "unknown" // an interrupted SET may have taken effect
		}
	}
	if _, err := c.query("SET SESSION "+strings.Join(assignments, ","), deadline); err != nil {
		return err
	}
	c.current = want
	return nil
}

// isBorrowed reports whether the backend's settings are not the caller's.
func (c *connection) isBorrowed() bool { return c.caller != nil && c.current != c.caller.settings }

// borrowedStatus returns the server's flags that are set only because of the proxy.
func (c *connection) borrowedStatus() uint16 {
	if c.caller != nil && c.caller.settings[autocommit] == "0" {
		return mysql.SERVER_STATUS_AUTOCOMMIT
	}
	return 0
}

// restoreSettings ends the connection rather than let a client's statement run under the proxy's settings.
func (c *connection) restoreSettings() error {
	var err error
	for range 3 { // a KILL, or the time limit that is being lifted, can interrupt it
		if err = c.applySettings(c.caller.settings, time.Time{}); err == nil {
			return nil
		}
	}
	c.client.Seq = 1
	return c.lose(errors.Join(errors.New("cannot restore the session's settings"), err))
}
