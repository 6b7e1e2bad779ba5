package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
)

const createLedger = "CREATE TABLE ledger (id BIGINT PRIMARY KEY, writer INT NOT NULL, checksum BIGINT NOT NULL, KEY (writer));"

// ledger is what one client knows of the rows that it has tried to commit, by their ids.
type ledger struct {
	writer  int
	entries map[int64]entry
}

type entry struct {
	checksum uint32
	// sure is unset if the connection ended during COMMIT, which may or may not have been done.
	sure bool
}

// write inserts a row and asks a question in one transaction, which it usually commits.
func (c *client) write(ctx context.Context) error {
	id := c.random.Int64()
	// The server stores only the checksum of a text that can span many of the proxy's buffers.
	text := strings.Repeat(fmt.Sprint(id), 1<<c.random.IntN(15))
	insert := fmt.Sprintf("INSERT INTO ledger VALUES (%d, %d, CRC32('%s'))", id, c.ledger.writer, text)
	for _, statement := range []string{"BEGIN", insert} {
		if _, err := c.conn.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	if err := c.ask(ctx, c.question(2), bare); err != nil {
		return err
	}
	if c.random.IntN(4) == 0 {
		_, err := c.conn.ExecContext(ctx, "ROLLBACK")
		return err
	}
	_, err := c.conn.ExecContext(ctx, "COMMIT")
	c.ledger.entries[id] = entry{crc32.ChecksumIEEE([]byte(text)), err == nil}
	return err
}

// audit returns how many rows the client has written, if they are all that it committed and nothing else.
func (c *client) audit(ctx context.Context) (int, error) {
	rows, err := c.direct.QueryContext(ctx, "SELECT id, checksum FROM ledger WHERE writer = ?", c.ledger.writer)
	if err != nil {
		return 0, err
	}
	defer rows.Close()
	stored := map[int64]uint32{}
	for rows.Next() {
		var id int64
		var checksum uint32
		if err := rows.Scan(&id, &checksum); err != nil {
			return 0, err
		}
		stored[id] = checksum
	}
	if err := rows.Err(); err != nil {
		return 0, err
	}
	return len(stored), c.ledger.check(stored)
}

func (l ledger) check(stored map[int64]uint32) error {
	for id, checksum := range stored {
		if e, ok := l.entries[id]; !ok {
			return fmt.Errorf("row %d of the ledger is stored, but was never committed", id)
		} else if e.checksum != checksum {
			return fmt.Errorf("row %d of the ledger is not what was sent", id)
		}
	}
	for id, e := range l.entries {
		if _, ok := stored[id]; e.sure && !ok {
			return fmt.Errorf("row %d of the ledger was committed, but is lost", id)
		}
	}
	return nil
}
