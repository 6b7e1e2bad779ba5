//go:build clients

package clients

import (
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"askproxy/internal/shop"
)

func allClients(t *testing.T) []client {
	classes := t.TempDir()
	mustRun(t, command(t, "javac", "-d", classes, "scripts/Client.java"))
	// The JVM's quicker compiler alone halves the cost of so short a run.
	jdbc := func(driver, options, method string) runner {
		return script("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classes+":"+installed("java/*"), "Client", driver, options, method)
	}
	python := func(library string) runner {
		return script(installed("python/bin/python"), "scripts/client.py", library)
	}
	// Since 4.0 this driver verifies the certificate by default, and the proxy's is self-signed.
	const trust = "sslMode=trust"

	return []client{
		{name: "mysql shell", run: shell(fromMySQL("mysql")), lacks: parameters},
		{name: "mariadb shell", run: shell("mariadb"), lacks: parameters},
		{name: "mycli", run: mycli, lacks: parameters},

		{name: "go-sql-driver Query", run: goDriver(false, setting), placeholder: "?"},
		{name: "go-sql-driver Prepare", run: goDriver(true, setting), placeholder: "?"},

		{name: "PyMySQL", run: python("pymysql"), placeholder: "%s"},
		{name: "SQLAlchemy", run: python("sqlalchemy"), placeholder: ":value"},
		{name: "pandas", run: python("pandas"), placeholder: ":value", lacks: noRows},

		{name: "mysql2 query", run: script("node", "scripts/client.js", "query"), placeholder: "?"},
		{name: "mysql2 execute", run: script("node", "scripts/client.js", "execute"), placeholder: "?"},

		{name: "ConnectorJ execute", run: jdbc("mysql", "", "Statement.execute"), lacks: parameters},
		{name: "ConnectorJ executeQuery", run: jdbc("mysql", "", "Statement.executeQuery"), lacks: parameters | noRows | bare | quoted,
			refuses: map[need]string{quoted: "do not produce result sets"}},
		{name: "ConnectorJ prepared", run: jdbc("mysql", "", "PreparedStatement.execute"), placeholder: "?", lacks: questionMark,
			refuses: map[need]string{questionMark: "No value specified for parameter 1"}},
		{name: "ConnectorJ prepared by the server", placeholder: "?",
			run: jdbc("mysql", "useServerPrepStmts=true&emulateUnsupportedPstmts=false", "PreparedStatement.execute")},
		{name: "ConnectorJ cursor", placeholder: "?", lacks: noRows | bare | quoted | warnings,
			run: jdbc("mysql", "useCursorFetch=true&defaultFetchSize=2", "PreparedStatement.executeQuery")},

		{name: "MariaDB ConnectorJ executeQuery", run: jdbc("mariadb", trust, "Statement.executeQuery"), lacks: parameters | noRows},
		{name: "MariaDB ConnectorJ prepared", placeholder: "?", lacks: questionMark,
			run:     jdbc("mariadb", trust+"&useServerPrepStmts=false", "PreparedStatement.execute"),
			refuses: map[need]string{questionMark: "Parameter at position 1 is not set"}},
		{name: "MariaDB ConnectorJ prepared by the server", placeholder: "?",
			run: jdbc("mariadb", trust+"&useServerPrepStmts=true", "PreparedStatement.execute")},
	}
}

// shell types the statements into one of the servers' own shells, which splits them itself.
func shell(program string) runner {
	return func(t *testing.T, addr string, statements []string) (string, error) {
		cmd := command(t, program, append([]string{"--no-defaults", "--batch"}, shellLogin(addr)...)...)
		cmd.Stdin = strings.NewReader(strings.Join(statements, ";\n"))
		return output(cmd)
	}
}

// mycli takes the statements as a flag, since from standard input it names only the first result's columns.
func mycli(t *testing.T, addr string, statements []string) (string, error) {
	flags := []string{"--format=tsv", "--execute=" + strings.Join(statements, ";\n")}
	return output(command(t, installed("python/bin/mycli"), append(flags, shellLogin(addr)...)...))
}

func shellLogin(addr string) []string {
	return append(addressFlags(addr), "--user="+user, "--password="+password, "--init-command=SET "+setting, shop.Database)
}

// script passes the statements as arguments to a program in scripts/.
func script(program string, args ...string) runner {
	return func(t *testing.T, addr string, statements []string) (string, error) {
		return output(withLogin(command(t, program, slices.Concat(args, statements)...), addr))
	}
}

func withLogin(cmd *exec.Cmd, addr string) *exec.Cmd {
	host, port, _ := net.SplitHostPort(addr)
	cmd.Env = append(cmd.Env, "DB_HOST="+host, "DB_PORT="+port, "DB_USER="+user, "DB_PASSWORD="+password,
		"DB_NAME="+shop.Database, "DB_SETTING="+setting,
		"NODE_PATH="+installed("node/node_modules")+":"+installed("playwright/node_modules"))
	return cmd
}
