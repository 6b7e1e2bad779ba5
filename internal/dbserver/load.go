package dbserver

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// DSN returns go-sql-driver's address for root on a database, or on none if that is empty.
func (s *Server) DSN(database string) string { return s.config(database).FormatDSN() }

// Open returns a pool of root's connections to a database, or to none if that is empty.
func (s *Server) Open(database string) (*sql.DB, error) { return sql.Open("mysql", s.DSN(database)) }

// mysqlOnly is a line whose whole statement is in a comment for MySQL 5.7 or later. MariaDB skips such a comment,
// and then refuses the empty statement.
var mysqlOnly = regexp.MustCompile(`(?m)^/\*!(507|[89]\d\d)\d\d [^*]*\*/;`)

// Load creates a database, which must be new, and runs a script of statements in it on a connection of its own.
// The server splits the script, so a routine's body needs no DELIMITER, and that command is not understood.
func (s *Server) Load(ctx context.Context, database, script string) error {
	if s.MariaDB {
		script = mysqlOnly.ReplaceAllString(script, "")
	}
	config := s.config("")
	config.MultiStatements = true
	config.MaxAllowedPacket = 0 // the server's
	db, err := sql.Open("mysql", config.FormatDSN())
	if err != nil {
		return err
	}
	name := quote(database)
	if _, err = db.ExecContext(ctx, "CREATE DATABASE "+name+"; USE "+name+";\n"+script); err != nil {
		err = fmt.Errorf("loading database %s: %w", database, err)
	}
	return errors.Join(err, db.Close())
}

func (s *Server) config(database string) *mysql.Config {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "root", "tcp", s.Addr, database
	return config
}

func quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
