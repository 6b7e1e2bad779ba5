package schema

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// DB is a Conn over one go-sql-driver connection.
type DB struct{ conn *sql.Conn }

// NewDB wraps a connection, which stays the caller's to close.
func NewDB(conn *sql.Conn) *DB { return &DB{conn} }

// Query implements Conn.
func (db *DB) Query(ctx context.Context, query string) ([][]string, error) {
	rows, err := db.conn.QueryContext(ctx, query)
	if err != nil {
		return nil, fromDriver(err)
	}
	defer func() { _ = rows.Close() }() // rows.Err reports the same
	names, err := rows.Columns()
	if err != nil {
		return nil, fromDriver(err)
	}
	cells, targets := make([]sql.NullString, len(names)), make([]any, len(names))
	for i := range cells {
		targets[i] = &cells[i]
	}
	var all [][]string
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = cell.String
		}
		all = append(all, row)
	}
	return all, fromDriver(rows.Err())
}

// Prepare implements Conn.
func (db *DB) Prepare(ctx context.Context, query string) error {
	return db.conn.Raw(func(conn any) error { // database/sql hides the number of parameters
		statement, err := conn.(driver.ConnPrepareContext).PrepareContext(ctx, query)
		if err != nil {
			return fromDriver(err)
		}
		parameters := statement.NumInput()
		if err := statement.Close(); err != nil {
			return err
		}
		if parameters > 0 {
			return &Error{Code: 1210, State: "HY000", Message: "the statement has parameters"}
		}
		return nil
	})
}

// Session reads the connection's state. The driver does not tell whether a transaction is open, so a caller that has
// opened one sets InTransaction itself.
func (db *DB) Session(ctx context.Context) (Session, error) {
	rows, err := db.Query(ctx, "SELECT DATABASE(), CURRENT_USER(), CURRENT_ROLE(), VERSION(), @@sql_mode LIMIT 1")
	if err != nil {
		return Session{}, err
	}
	row := rows[0]
	return Session{Database: row[0], Account: row[1] + " " + row[2], MariaDB: strings.Contains(row[3], "MariaDB"), SQLMode: row[4]}, nil
}

func fromDriver(err error) error {
	if refusal, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return &Error{Code: refusal.Number, State: string(refusal.SQLState[:]), Message: refusal.Message}
	}
	return err
}
