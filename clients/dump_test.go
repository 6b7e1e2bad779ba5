//go:build clients

package clients

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"

	"askproxy/internal/shop"
)

// What a dump holds beyond plain rows: a view, a routine, a trigger, every byte, and text that looks like a question.
const oddities = `
CREATE TABLE ask (id INT PRIMARY KEY, question TEXT, bytes LONGBLOB);
INSERT INTO ask VALUES (1, 'ASK how many orders', NULL), (2, 'SELECT * FROM ASK(''São Paulo 東京'')', REPEAT(X'%s', 4096));
CREATE VIEW asked AS SELECT id, question FROM ask;
CREATE PROCEDURE ask() SELECT COUNT(*) FROM ask;
CREATE TRIGGER ask BEFORE INSERT ON ask FOR EACH ROW SET NEW.question = TRIM(NEW.question);`

func TestDumpsAreIdentical(t *testing.T) {
	server, proxy := backend(t), startProxy(t)
	var everyByte [256]byte
	for i := range everyByte {
		everyByte[i] = byte(i)
	}
	database, _ := server.DB(t, fmt.Sprintf(oddities, hex.EncodeToString(everyByte[:])))

	for name, program := range map[string][]string{
		// MariaDB has no COLUMN_STATISTICS table.
		"mysqldump":    {fromMySQL("mysqldump"), "--no-defaults", "--column-statistics=0"},
		"mariadb-dump": {"mariadb-dump", "--no-defaults"},
	} {
		for _, locking := range []string{"--lock-tables", "--single-transaction"} {
			t.Run(name+" "+locking, func(t *testing.T) {
				dump := func(addr string) string {
					flags := []string{"--user=root", locking, "--skip-dump-date", "--routines", "--databases", shop.Database, database}
					return mustRun(t, command(t, program[0], slices.Concat(program[1:], addressFlags(addr), flags)...))
				}
				direct, proxied := dump(server.Addr), dump(proxy)
				for _, part := range []string{"INSERT INTO `orders`", "INSERT INTO `ask`", "PROCEDURE `ask`"} {
					if !strings.Contains(direct, part) {
						t.Fatalf("the dump lacks %s", part)
					}
				}
				if proxied != direct {
					t.Errorf("the dumps differ: %d bytes through the proxy, %d directly", len(proxied), len(direct))
				}
			})
		}
	}
}
