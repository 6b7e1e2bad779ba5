package e2e

import (
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"askproxy/internal/dbserver"
)

// CI installs both shells, and so tests each with each server.
func TestShellsAsk(t *testing.T) {
	server := dbserver.Shared(t)
	_, err := server.Shell()
	must(t, err)
	database, _ := server.DB(t, `CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), city VARCHAR(40));
		INSERT INTO customers VALUES (1, 'Zoë Berg', 'São Paulo'), (2, 'Tom Hill', 'Leeds'), (3, 'Ana Ruiz', 'Leeds')`)
	host, port, _ := net.SplitHostPort(Serve(t))
	for _, program := range server.Shells() {
		t.Run(filepath.Base(program), func(t *testing.T) {
			shell := exec.CommandContext(t.Context(), program, "--no-defaults", "--protocol=tcp", "--host="+host, "--port="+port,
				"--user=root", "--default-character-set=utf8mb4", "--show-warnings", "--force", "--skip-column-names")
			shell.Env = []string{}
			shell.Stdin = strings.NewReader(`ASK how many customers are there;
				USE ` + database + `;
				ASK how many customers are there?;
				ASK "what's the name of the customer whose city is são paulo?";
				ASK '';
				SELECT 'still usable';`)
			output, _ := shell.CombinedOutput() // it fails, for the two errors
			for _, want := range []string{"ERROR 1046", "3\nNote (Code 1003): SELECT COUNT(*)", "Zoë Berg", "ERROR 1644 (45000)", "still usable"} {
				if !strings.Contains(string(output), want) {
					t.Errorf("no %q in:\n%s", want, output)
				}
			}
		})
	}
}
