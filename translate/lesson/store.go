package lesson

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"askproxy/schema"
)

const (
	// Format is the version of the rows that this code writes, and the newest that it can use.
	Format = 1
	// MaxLessons is how many terms and examples a database can be taught.
	MaxLessons = 2000
	// People who teach at the same moment can pass the limit together, and must lose nothing.
	maxRead = 2 * MaxLessons
)

const createTable = `CREATE TABLE IF NOT EXISTS %s (
  kind VARCHAR(16) NOT NULL,
  id CHAR(64) NOT NULL,
  format INT NOT NULL,
  phrase TEXT NOT NULL,
  definition MEDIUMTEXT NOT NULL,
  resolved MEDIUMTEXT NOT NULL,
  sql_mode TEXT NOT NULL,
  taught_by TEXT NOT NULL,
  taught_at DATETIME NOT NULL,
  PRIMARY KEY (kind, id)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin`

// The server's codes.
const (
	noDatabase = 1049
	duplicate  = 1062
	noTable    = 1146
	deadlock   = 1213
)

// record is a stored row.
type record struct {
	Lesson
	format int
	// resolved is SQL with the table of each of a term's columns named, so that no change of schema can redirect it.
	resolved string
	sqlMode  string
}

// store is the lessons of the session's database, through the caller's connection.
type store struct {
	conn    schema.Conn
	session schema.Session
}

func (s store) table() string { return "`askproxy`." + schema.Quote(s.session.Database) }

func (s store) selectRows(what string) string {
	return fmt.Sprintf("SELECT CRC32(CONCAT_WS(0x00, kind, format, phrase, definition, resolved, sql_mode)) AS crc%s FROM %s ORDER BY kind, id LIMIT %d",
		what, s.table(), maxRead)
}

// stamp returns a checksum of the rows, which is 0 if there is none or no table.
func (s store) stamp(ctx context.Context) (uint64, error) {
	rows, err := s.conn.Query(ctx, "SELECT COALESCE(SUM(crc + 1), 0) FROM ("+s.selectRows("")+") AS lessons LIMIT 1")
	if err != nil {
		return 0, unlessAbsent(err)
	}
	return strconv.ParseUint(rows[0][0], 10, 64)
}

// read returns the rows with their own stamp, which may be later than the one that prompted the reading.
func (s store) read(ctx context.Context) (records []record, stamp uint64, err error) {
	rows, err := s.conn.Query(ctx, s.selectRows(", kind, format, phrase, definition, resolved, sql_mode"))
	for _, row := range rows {
		crc, _ := strconv.ParseUint(row[0], 10, 32) // the server's own number
		format, _ := strconv.Atoi(row[2])           // 0 is no format that this code uses
		if stamp += crc + 1; row[1] == "term" || row[1] == "example" {
			records = append(records, record{Lesson{Example: row[1] == "example", Phrase: row[3], SQL: row[4]}, format, row[5], row[6]})
		}
	}
	return records, stamp, unlessAbsent(err)
}

func unlessAbsent(err error) error {
	if schema.Code(err) == noTable || schema.Code(err) == noDatabase {
		return nil
	}
	return err
}

func idOf(l Lesson) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(keyOf(wordsOf(l.Phrase))))) }

func where(l Lesson) string { return fmt.Sprintf("kind = '%s' AND id = '%s'", l.kind(), idOf(l)) }

// count returns how many lessons there are, and whether one has this phrase.
func (s store) count(ctx context.Context, l Lesson) (all int, known bool, err error) {
	rows, err := s.conn.Query(ctx, fmt.Sprintf("SELECT COUNT(*), MAX(%s) FROM %s LIMIT 1", where(l), s.table()))
	if err != nil {
		return 0, false, err
	}
	all, err = strconv.Atoi(rows[0][0])
	return all, rows[0][1] == "1", err
}

// write is one statement on one row, so that people who teach at once cannot undo each other's lessons.
func (s store) write(ctx context.Context, r record, replace bool) error {
	all, known, err := s.count(ctx, r.Lesson)
	if err != nil && unlessAbsent(err) == nil {
		err = s.create(ctx)
	}
	if err != nil {
		return err
	}
	if all >= MaxLessons && !known {
		return schema.Declined("This database has %d terms and examples, which is the limit; DROP some first", all)
	}
	verb := "INSERT"
	if replace {
		verb = "REPLACE"
	}
	// As hexadecimal, text is stored alike in every sql_mode.
	return s.change(ctx, fmt.Sprintf("%s INTO %s (kind, id, format, phrase, definition, resolved, sql_mode, taught_by, taught_at) "+
		"VALUES ('%s', '%s', %d, _utf8mb4 X'%X', _utf8mb4 X'%X', _utf8mb4 X'%X', _utf8mb4 X'%X', CURRENT_USER(), UTC_TIMESTAMP())",
		verb, s.table(), r.kind(), idOf(r.Lesson), r.format, r.Phrase, r.SQL, r.resolved, r.sqlMode))
}

// create tries the table first, because making the schema takes a wider right even where it exists.
func (s store) create(ctx context.Context) error {
	table := fmt.Sprintf(createTable, s.table())
	err := s.change(ctx, table)
	if schema.Code(err) != noDatabase {
		return err
	}
	if err := s.change(ctx, "CREATE DATABASE IF NOT EXISTS `askproxy`"); err != nil {
		return err
	}
	return s.change(ctx, table)
}

func (s store) change(ctx context.Context, statement string) (err error) {
	for range 5 {
		if _, err = s.conn.Query(ctx, statement); schema.Code(err) != deadlock {
			break
		}
	}
	return err
}

// needsGrant turns a refusal for lack of rights into the statements that give them. Other errors pass.
func (s store) needsGrant(ctx context.Context, err error, doing, rights string) error {
	if !schema.Denied(err) {
		return err
	}
	rows, err := s.conn.Query(ctx, "SELECT CURRENT_USER() LIMIT 1")
	if err != nil {
		return err
	}
	at := strings.LastIndex(rows[0][0], "@")
	grant := fmt.Sprintf("GRANT %s ON %s TO %s@%s", rights, s.table(), schema.Quote(rows[0][0][:at]), schema.Quote(rows[0][0][at+1:]))
	if strings.Contains(rights, "CREATE") {
		grant = "CREATE DATABASE IF NOT EXISTS `askproxy`; " + grant
	}
	return &schema.Error{Code: 1142, State: "42000", Message: "This account may not " + doing + "; an administrator can allow it with: " + grant}
}
