//go:build clients

package clients

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"

	"askproxy/internal/shop"
)

// goDriver runs go-sql-driver, with any settings in its address. It prepares every statement if told to,
// and otherwise only those with a parameter.
func goDriver(prepare bool, settings ...string) runner {
	return func(_ *testing.T, addr string, statements []string) (string, error) {
		db, err := sql.Open("mysql", fmt.Sprintf("%s:%s@tcp(%s)/%s?%s", user, password, addr, shop.Database, strings.Join(settings, "&")))
		if err != nil {
			return "", err
		}
		defer db.Close()
		db.SetMaxOpenConns(1)
		var text strings.Builder
		for _, statement := range statements {
			// MySQL does not prepare SHOW WARNINGS.
			if err := runInGo(&text, db, statement, prepare && statement != "SHOW WARNINGS"); err != nil {
				return text.String(), err
			}
		}
		return text.String(), nil
	}
}

func runInGo(text *strings.Builder, db *sql.DB, statement string, prepare bool) error {
	parts := strings.Split(statement, "\t")
	query := func(args ...any) (*sql.Rows, error) { return db.Query(parts[0], args...) }
	if prepare {
		prepared, err := db.Prepare(parts[0])
		if err != nil {
			return err
		}
		defer prepared.Close()
		query = prepared.Query
	}
	run := func(args ...any) error {
		rows, err := query(args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		return printRows(text, rows)
	}
	if len(parts) == 1 {
		return run()
	}
	for _, value := range parts[1:] {
		if err := run(value); err != nil {
			return err
		}
	}
	return nil
}

func printRows(text *strings.Builder, rows *sql.Rows) error {
	names, err := rows.Columns()
	if err != nil || len(names) == 0 {
		return err
	}
	line := slices.Clone(names)
	fmt.Fprintln(text, strings.Join(line, "\t"))
	cells := make([]any, len(line))
	for i := range cells {
		cells[i] = &line[i]
	}
	for rows.Next() {
		if err := rows.Scan(cells...); err != nil {
			return err
		}
		fmt.Fprintln(text, strings.Join(line, "\t"))
	}
	return rows.Err()
}
