package dbserver

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Kind is a make of server.
type Kind string

// The kinds of server. Any is MariaDB if that is installed, since it starts sooner, and otherwise MySQL.
const (
	Any     Kind = ""
	MariaDB Kind = "mariadb"
	MySQL   Kind = "mysql"
)

// find returns the path of an installed server of the wanted kind, and its kind.
func find(want Kind) (string, Kind, error) {
	if want != Any && want != MariaDB && want != MySQL {
		return "", "", fmt.Errorf("%q is no kind of server; use %s or %s", want, MariaDB, MySQL)
	}
	if want != MySQL {
		if paths := installed("mariadbd", searchDirs()); len(paths) > 0 {
			return paths[0], MariaDB, nil
		}
	}
	if want != MariaDB {
		for _, path := range installed("mysqld", searchDirs()) {
			// MariaDB installs a mysqld too.
			version, err := exec.Command(path, "--no-defaults", "--version").Output()
			if err == nil && !bytes.Contains(version, []byte("MariaDB")) {
				return path, MySQL, nil
			}
		}
	}
	if want == MySQL {
		return "", "", errors.New("no MySQL server is installed; put mysqld on PATH, or run scripts/server.sh mysql in the checkout")
	}
	return "", "", errors.New("no MariaDB server is installed; on Debian or Ubuntu, run: sudo apt-get install mariadb-server")
}

// Shell returns the path of the command-line client that came with the server, or else of the other kind's.
func (s *Server) Shell() (string, error) {
	if shells := s.Shells(); len(shells) > 0 {
		return shells[0], nil
	}
	return "", errors.New("no mariadb or mysql shell is installed; on Debian or Ubuntu, run: sudo apt-get install mariadb-client")
}

// Shells returns the path of each kind's command-line client that is installed, the server's own first.
func (s *Server) Shells() []string {
	first := func(name string, dirs []string) []string {
		paths := installed(name, dirs)
		return paths[:min(1, len(paths))]
	}
	if s.MariaDB {
		return append(first("mariadb", s.toolDirs()), first("mysql", searchDirs())...)
	}
	return append(first("mysql", s.toolDirs()), first("mariadb", searchDirs())...)
}

// toolDirs lists where to look for the server's companion programs, its own installation first.
func (s *Server) toolDirs() []string {
	prefix := filepath.Dir(filepath.Dir(s.program))
	return append([]string{filepath.Join(prefix, "bin"), filepath.Join(prefix, "scripts")}, searchDirs()...)
}

// searchDirs lists the folder that scripts/server.sh fills, then PATH, then the system's folders for daemons,
// which only root has on PATH.
func searchDirs() []string {
	dirs := append(filepath.SplitList(os.Getenv("PATH")), "/usr/sbin", "/usr/libexec")
	if cache, err := os.UserCacheDir(); err == nil {
		return append([]string{filepath.Join(cache, "askproxy", "mysql-8.4.2", "bin")}, dirs...)
	}
	return dirs
}

// installed returns each executable of that name in dirs, in order.
func installed(name string, dirs []string) []string {
	var paths []string
	for _, dir := range dirs {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(path) {
			paths = append(paths, path)
		}
	}
	return paths
}
