package dbserver

import (
	"net"
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) { Main(m) }

func TestLoad(t *testing.T) {
	s := Shared(t)
	_, db := s.DB(t, `SET FOREIGN_KEY_CHECKS = 0;
/*!80400 SET SESSION restrict_fk_on_non_standard_key = OFF */;
		CREATE TABLE t (word VARCHAR(9)); INSERT INTO t VALUES ('né;🙂');
		CREATE PROCEDURE p() BEGIN SELECT 1; SELECT 2; END;
		-- the end`)
	var word, version string
	var checks bool
	if err := db.QueryRow("SELECT word, @@foreign_key_checks, VERSION() FROM t").Scan(&word, &checks, &version); err != nil {
		t.Fatal(err)
	}
	if word != "né;🙂" || !checks {
		t.Errorf("got %q with foreign_key_checks=%v; want the script's row and none of its settings", word, checks)
	}
	if s.MariaDB != strings.Contains(version, "MariaDB") || TestKind() != Any && s.MariaDB != (TestKind() == MariaDB) {
		t.Errorf("asked for %q, got %s with MariaDB=%v", TestKind(), version, s.MariaDB)
	}

	s.DB(t, "")
	if err := s.Load(t.Context(), "odd `name", "SELECT 1; SELECT * FROM missing"); err == nil || !strings.Contains(err.Error(), "1146") {
		t.Errorf("a script's last statement names no table, but Load returned %v", err)
	}
}

func TestRestartKeepsDataAndStopRemovesIt(t *testing.T) {
	s := Private(t, "--max-connections=17")
	_, db := s.DB(t, "CREATE TABLE t AS SELECT 25 AS n")
	if err := s.Restart(t.Context()); err != nil {
		t.Fatal(err)
	}
	var sum int
	if err := db.QueryRow("SELECT n + @@max_connections FROM t").Scan(&sum); err != nil || sum != 42 {
		t.Errorf("got %d, %v; want 42", sum, err)
	}
	s.Stop()
	if _, err := net.Dial("tcp", s.Addr); err == nil {
		t.Error("the server still listens")
	}
	if _, err := os.Stat(s.dir); !os.IsNotExist(err) {
		t.Errorf("its folder is left: %v", err)
	}
}

func TestStartNamesTheFault(t *testing.T) {
	for want, options := range map[string]Options{
		"no-such-flag":         {Kind: TestKind(), Flags: []string{"--no-such-flag"}},
		"use mariadb or mysql": {Kind: "postgres"},
	} {
		if _, err := Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
