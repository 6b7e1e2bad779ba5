package dbserver

import (
	"net"
	"os"
	"path/filepath"
)

func (s *Server) socket() string { return filepath.Join(s.dir, "sock") }

// storageFlags are those that making the data folder and running on it must agree on.
func (s *Server) storageFlags() []string {
	flags := []string{
		"--no-defaults",
		"--datadir=" + filepath.Join(s.dir, "data"),
		// MariaDB deletes other servers' temporary tables from a shared folder as it starts.
		"--tmpdir=" + s.dir,
		"--innodb-buffer-pool-size=64M",
		"--innodb-doublewrite=OFF",
		"--innodb-flush-log-at-trx-commit=0",
		"--loose-innodb-flush-method=nosync",
		"--loose-innodb-file-per-table=OFF",
		"--loose-innodb-use-native-aio=OFF",
	}
	if s.MariaDB {
		flags = append(flags, "--innodb-log-file-size=16M", "--loose-debug-no-sync",
			"--aria-pagecache-buffer-size=8M", "--key-buffer-size=1M")
	} else {
		flags = append(flags, "--loose-innodb-redo-log-capacity=32M", "--skip-log-bin", "--loose-mysqlx=OFF")
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--user=root")
	}
	return flags
}

func (s *Server) serverFlags() []string {
	host, port, _ := net.SplitHostPort(s.Addr)
	flags := append(s.storageFlags(),
		"--bind-address="+host,
		"--port="+port,
		"--socket="+s.socket(),
		"--pid-file="+filepath.Join(s.dir, "pid"),
		// Any local user can log in as root, and must not read or write our other files that way.
		"--secure-file-priv="+s.dir,
		"--character-set-server=utf8mb4",
		"--max-allowed-packet=256M",
		"--performance-schema=OFF",
	)
	return append(flags, s.flags...)
}
