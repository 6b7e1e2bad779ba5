package schema_test

import (
	"fmt"
	"strings"
	"testing"

	"askproxy/internal/dbserver"
	"askproxy/schema"
)

// chain is a script of n tables of ten columns and two rows, each referring to the one before.
func chain(n int) string {
	var script strings.Builder
	for i := range n {
		fmt.Fprintf(&script, `CREATE TABLE part%[1]d (id INT PRIMARY KEY, part%[2]d_id INT, name VARCHAR(40), state VARCHAR(9),
			price DECIMAL(8, 2), made DATE, a INT, b INT, c INT, d INT) ENGINE MyISAM;
			INSERT INTO part%[1]d (id, name, state) VALUES (1, 'Bolt', 'new'), (2, 'Nut', 'old');`, i, max(i-1, 0))
	}
	return script.String()
}

func BenchmarkLoad(b *testing.B) {
	for _, tables := range []int{40, 400, 4000} {
		b.Run(fmt.Sprint(tables, " tables"), func(b *testing.B) {
			root, catalog := newDatabase(b, chain(tables)), fresh()
			b.Run("first", func(b *testing.B) {
				for b.Loop() {
					catalog = fresh()
					root.load(catalog)
				}
				_, bytes := catalog.Size()
				b.ReportMetric(float64(bytes), "cached-bytes")
			})
			b.Run("again", func(b *testing.B) {
				root.load(catalog)
				for b.Loop() {
					root.load(catalog)
				}
			})
		})
	}
}

func BenchmarkLoad200Databases(b *testing.B) {
	root, sessions := newDatabase(b, "DO 0"), make([]schema.Session, 200)
	for i := range sessions {
		sessions[i] = root.session()
		sessions[i].Database += fmt.Sprint("_", i)
		must(b, dbserver.Shared(b).Load(b.Context(), sessions[i].Database, chain(10)))
	}
	for b.Loop() {
		catalog := fresh()
		for _, session := range sessions {
			_, err := catalog.Load(b.Context(), root, session)
			must(b, err)
		}
	}
}
