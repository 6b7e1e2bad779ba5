package period

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	"askproxy/guard"
	"askproxy/internal/dbserver"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

func connect(t *testing.T, script string) *sql.DB {
	_, db := dbserver.Shared(t).DB(t, script)
	db.SetMaxOpenConns(1) // the clock is set per connection
	return db
}

func TestServerAgreesWithSpan(t *testing.T) {
	db := connect(t, "DO 0")
	for _, clock := range []string{
		"2023-12-31 23:59:59", "2024-01-01 00:00:00", "2024-02-28 12:00:00", "2024-02-29 12:00:00",
		"2024-03-31 08:15:00", "2024-05-15 10:30:45",
		"2024-12-30 00:00:01", "2025-02-28 18:00:00", "2025-03-01 00:00:00", "2025-05-31 23:00:00", "2028-01-01 06:00:00",
	} {
		now, err := time.Parse(time.DateTime, clock)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := db.Exec(fmt.Sprintf("SET time_zone = '+00:00', timestamp = %d", now.Unix())); err != nil {
			t.Fatal(err)
		}
		for _, e := range examples(t) {
			p := only(t, e.text).Period
			var got [2]string
			query := fmt.Sprintf("SELECT CAST(%s AS DATETIME), CAST(%s AS DATETIME)", p.From(), p.To())
			if err := guard.Check(query, ""); err != nil {
				t.Errorf("%s: %v", query, err)
			}
			if err := db.QueryRow(query).Scan(&got[0], &got[1]); err != nil {
				t.Fatalf("%s: %v", query, err)
			}
			from, to := p.Span(now)
			if want := [2]string{from.Format(time.DateTime), to.Format(time.DateTime)}; got != want || !from.Before(to) {
				t.Errorf("%q at %s: the server gives %s, Span gives %s", e.text, clock, got, want)
			}
		}
	}
}

func TestRangesUseAnIndex(t *testing.T) {
	db := connect(t, `CREATE TABLE events (at DATETIME, KEY (at));
		INSERT INTO events WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 900)
		SELECT '2200-01-01' + INTERVAL i DAY FROM n`)
	for _, e := range examples(t) {
		p := only(t, e.text).Period
		var plan string
		query := fmt.Sprintf("EXPLAIN FORMAT=JSON SELECT at FROM events WHERE at >= %s AND at < %s", p.From(), p.To())
		if err := db.QueryRow(query).Scan(&plan); err != nil || !strings.Contains(plan, `"access_type": "range"`) {
			t.Errorf("%s: %v\n%s", query, err, plan)
		}
	}
}
