//go:build clients

// Package clients runs real clients against bin/askproxy. Run it with make test-clients, which installs them.
package clients

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"askproxy/internal/dbserver"
	"askproxy/internal/shop"
)

const (
	user     = "analyst"
	password = "a-test-password"
	// The proxy starts with the strictest confidence, so a client gets answers only if it can send this setting.
	setting = "ask_min_confidence=0"
)

func TestMain(m *testing.M) { dbserver.Main(m) }

var loadShop sync.Once

// backend returns the server, with the shop and its user.
func backend(t *testing.T) *dbserver.Server {
	t.Helper()
	server := dbserver.Shared(t)
	loadShop.Do(func() {
		script := shop.Script(time.Now()) + fmt.Sprintf(
			"CREATE USER %[1]s IDENTIFIED BY '%[2]s'; GRANT ALL ON %[3]s.* TO %[1]s", user, password, shop.Database)
		if err := server.Load(t.Context(), shop.Database, script); err != nil {
			t.Fatal(err)
		}
	})
	return server
}

// startProxy returns the address of a new proxy, so that no client gains by what another has made it read.
func startProxy(t *testing.T) string {
	t.Helper()
	cmd := command(t, "../bin/askproxy", "--backend="+backend(t).Addr, "--listen=127.0.0.1:0", "--min-confidence=1", "--log-questions")
	return serve(t, cmd, regexp.MustCompile(`msg=listening address=(\S+)`))
}

// serve runs a server until the test ends, and returns the address that it logs.
func serve(t *testing.T, cmd *exec.Cmd, listening *regexp.Regexp) string {
	t.Helper()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	logged := func() string {
		text, _ := os.ReadFile(log.Name())
		return string(text)
	}
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = cmd.Wait() // it is killed, or else its log says why it ended
	}()
	t.Cleanup(func() {
		<-running.Done()
		if t.Failed() {
			t.Logf("the log of %s:\n%s", cmd.Path, logged())
		}
	})
	for ; running.Err() == nil; time.Sleep(20 * time.Millisecond) {
		if match := listening.FindStringSubmatch(logged()); match != nil {
			return match[1]
		}
	}
	t.Fatalf("%s did not start", cmd.Path)
	return ""
}

// command ends with the test. It has a home and an environment of its own, since clients take a server's address
// and a password from both.
func command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "LC_ALL=C.UTF-8"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// output returns what a command prints. Its error holds the command's own message.
func output(cmd *exec.Cmd) (string, error) {
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd.Path, err, &stderr)
	}
	return string(stdout), err
}

func mustRun(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	stdout, err := output(cmd)
	if err != nil {
		t.Fatal(err)
	}
	return stdout
}

// installed returns the path of something that install.sh put in the cache.
func installed(path string) string {
	cache, _ := os.UserCacheDir() // without one, the path is not found when it is used
	return filepath.Join(cache, "askproxy", "clients", path)
}

// fromMySQL returns one of MySQL's own programs. MariaDB installs others of the same names, so the copy that
// scripts/server.sh fetched comes before PATH.
func fromMySQL(program string) string {
	paths, _ := filepath.Glob(installed("../mysql-*/bin/" + program))
	return append(paths, program)[0]
}

// addressFlags are understood by the shells, mycli and the dump programs.
func addressFlags(addr string) []string {
	host, port, _ := net.SplitHostPort(addr)
	return []string{"--host=" + host, "--port=" + port}
}
