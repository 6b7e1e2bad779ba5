// Package shop generates the demo's database: three years of a small online shop.
package shop

import (
	_ "embed" // for schema.sql
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// Database is the name that the demo loads the shop under.
const Database = "shop"

//go:embed schema.sql
var schema string

// Script returns the statements that fill an empty database. The newest orders are dated today.
// The rows are the same on any day, but that every date moves along with today.
func Script(today time.Time) string {
	s := &shop{random: rand.New(rand.NewPCG(1, 2)), today: today, rows: map[string][]string{}}
	s.addProducts()
	s.addStaff()
	s.addCustomers()
	s.addOrders()

	var script strings.Builder
	script.WriteString(schema)
	for _, table := range s.tables {
		fmt.Fprintf(&script, "INSERT INTO %s VALUES\n%s;\n", table, strings.Join(s.rows[table], ",\n"))
	}
	return script.String()
}

type (
	cents   int
	daysAgo int
)

type shop struct {
	random *rand.Rand
	today  time.Time
	tables []string // in the order of their first rows, so parents come before children
	rows   map[string][]string

	products    []product
	salespeople []int
	signups     []daysAgo // by customer, oldest first
}

// add appends a row to a table and returns its id. The values are those of the columns after the id.
func (s *shop) add(table string, values ...any) int {
	id := len(s.rows[table]) + 1
	if id == 1 {
		s.tables = append(s.tables, table)
	}
	row := fmt.Sprint("(", id)
	for _, value := range values {
		row += ", " + s.literal(value)
	}
	s.rows[table] = append(s.rows[table], row+")")
	return id
}

func (s *shop) literal(value any) string {
	switch value := value.(type) {
	case nil:
		return "NULL"
	case string:
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	case cents:
		return fmt.Sprintf("%d.%02d", value/100, value%100)
	case daysAgo:
		year, month, day := s.today.Date()
		return s.literal(time.Date(year, month, day-int(value), 0, 0, 0, 0, time.UTC).Format(time.DateOnly))
	default:
		return fmt.Sprint(value)
	}
}

func (s *shop) chance(percent int) bool { return s.random.IntN(100) < percent }

func pick[T any](s *shop, values []T) T { return values[s.random.IntN(len(values))] }
