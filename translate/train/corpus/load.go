package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"askproxy/internal/dbserver"
	"askproxy/schema"
	"askproxy/translate"
	"askproxy/translate/link"
	"askproxy/translate/pointer"
)

// example is a question with its answer, as SQL or as the text of a plan.
type example struct {
	db        *database
	question  string
	earlier   []string
	sql, plan string
	source    string
}

type database struct {
	name  string // on the server, if it is there
	index *link.Index
	asked []string // its complete questions
}

func (db *database) ask(e example) example {
	if e.db = db; len(e.earlier) == 0 && e.plan != "FOLLOW_UP" {
		db.asked = append(db.asked, e.question)
	}
	return e
}

// loader reads either the training part of each data set or the part that is held out to calibrate confidence on.
type loader struct {
	inputs
	heldOut bool
	server  *dbserver.Server
	reader  *pointer.Reader
	loaded  map[string]*database
	loading errgroup.Group
}

// takes splits by database, so that the held-out schemas are new to the model.
func (l *loader) takes(name string) bool {
	return crc32.ChecksumIEEE([]byte(name))%14 == 0 == l.heldOut
}

// database has a script run once, and its schema read as the proxy would. The index is there after l.loading.Wait.
func (l *loader) database(ctx context.Context, key string, script func() (string, error)) *database {
	if db := l.loaded[key]; db != nil {
		return db
	}
	db := &database{name: fmt.Sprintf("corpus_%d", len(l.loaded))}
	l.loaded[key] = db
	l.loading.Go(func() error {
		text, err := script()
		if err == nil {
			err = l.server.Load(ctx, db.name, text)
		}
		if err == nil {
			err = l.connect(ctx, db, func(conn *schema.DB, session schema.Session) error { return l.index(ctx, db, conn, session) })
		}
		if err != nil {
			return fmt.Errorf("loading %s: %w", key, err)
		}
		return nil
	})
	return db
}

func (l *loader) index(ctx context.Context, db *database, conn *schema.DB, session schema.Session) error {
	s, err := schema.NewCatalog(schema.Options{SampleTime: time.Minute}).Load(ctx, conn, session)
	if err != nil {
		return err
	}
	if db.index = l.reader.Index(s); !l.heldOut {
		_, err = conn.Query(ctx, "DROP DATABASE "+db.name)
	}
	return err
}

func (l *loader) connect(ctx context.Context, db *database, use func(*schema.DB, schema.Session) error) error {
	pool, err := l.server.Open(db.name)
	if err != nil {
		return err
	}
	conn, err := pool.Conn(ctx)
	if err != nil {
		return errors.Join(err, pool.Close())
	}
	session, err := schema.NewDB(conn).Session(ctx)
	if err == nil {
		err = use(schema.NewDB(conn), session)
	}
	return errors.Join(err, conn.Close(), pool.Close())
}

// record is a line of a data set.
type record struct {
	DB, Question, SQL, DDL, Conversation string
	Changes                              []string // that were made to run Spider's SQL on MySQL
}

// read returns the examples of a file whose records pass a test. A record brings its own script, or else names one in db/.
func (l *loader) read(ctx context.Context, path string, keep func(record) bool) ([]example, error) {
	records, err := readRecords(path)
	if err != nil {
		return nil, err
	}
	var examples []example
	turns := map[string][]string{}
	for _, r := range records {
		if !keep(r) {
			continue
		}
		file := filepath.Join(filepath.Dir(path), "db", r.DB+".sql.gz")
		db := l.database(ctx, file, func() (string, error) {
			if r.DDL != "" {
				return "SET sql_mode = '';" + r.DDL, nil // some of Gretel's values overflow their columns
			}
			return readFile(file)
		})
		earlier := turns[r.Conversation]
		if !slices.Contains(r.Changes, "bare_column_aggregated") { // that SQL runs, but does not answer its question
			examples = append(examples, db.ask(example{question: r.Question, sql: r.SQL, earlier: translate.Recall(earlier)}))
		}
		if r.Conversation != "" {
			turns[r.Conversation] = append(earlier, r.Question)
		}
	}
	return examples, nil
}

func readRecords(path string) ([]record, error) {
	text, err := readFile(path)
	if err != nil {
		return nil, err
	}
	var records []record
	for decoder := json.NewDecoder(strings.NewReader(text)); decoder.More(); {
		var r record
		if err := decoder.Decode(&r); err != nil {
			return nil, fmt.Errorf("%s, record %d: %w", path, len(records)+1, err)
		}
		records = append(records, r)
	}
	return records, nil
}

func readFile(path string) (string, error) {
	data, err := os.ReadFile(path)
	if err != nil || filepath.Ext(path) != ".gz" {
		return string(data), err
	}
	unzipped, err := gzip.NewReader(strings.NewReader(string(data)))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	data, err = io.ReadAll(unzipped)
	return string(data), err
}
