// Package dbserver runs a throwaway MariaDB or MySQL server on loopback, for the demo, the corpus builder and tests.
// Its root account has no password, and it never waits for the disk.
package dbserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// startTimeout is generous because MySQL takes many CPU seconds to make its data folder.
const startTimeout = 3 * time.Minute

// Options choose a server. The zero value starts whichever is installed.
type Options struct {
	Kind Kind
	// Flags go last on the server's command line, so they override this package's.
	Flags []string
}

// Server is a running server. Stop and Restart must not be called at the same time.
type Server struct {
	Addr    string // 127.0.0.1:port
	MariaDB bool

	program string
	dir     string
	flags   []string
	process *os.Process
	exited  chan struct{}
}

// Start makes an empty server in a temporary folder and waits until it takes logins. The context bounds only that.
// The server runs until Stop, or until this process ends.
func Start(ctx context.Context, options Options) (*Server, error) {
	program, kind, err := find(options.Kind)
	if err != nil {
		return nil, err
	}
	s := &Server{MariaDB: kind == MariaDB, program: program, flags: options.Flags}
	if s.Addr, err = FreeAddr(); err != nil {
		return nil, err
	}
	if s.dir, err = os.MkdirTemp("", "askproxy-db-"); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	if err = s.initialize(ctx); err == nil {
		err = s.launch(ctx)
	}
	if err != nil {
		s.Stop()
		return nil, err
	}
	return s, nil
}

// Stop kills the server and removes its data. It may be called more than once.
func (s *Server) Stop() {
	s.end(syscall.SIGKILL)
	_ = os.RemoveAll(s.dir) // a leftover temporary folder is no reason to fail
}

// Restart shuts the server down cleanly and starts it again with the same address and data.
func (s *Server) Restart(ctx context.Context) error {
	s.end(syscall.SIGTERM)
	return s.launch(ctx)
}

func (s *Server) end(signal syscall.Signal) {
	if s.process != nil {
		_ = s.process.Signal(signal) // fails only if it has ended already
		<-s.exited
	}
}

func (s *Server) initialize(ctx context.Context) error {
	cmd := exec.CommandContext(ctx, s.program, append(s.storageFlags(), "--initialize-insecure")...)
	if s.MariaDB {
		paths := installed("mariadb-install-db", s.toolDirs())
		if len(paths) == 0 {
			return fmt.Errorf("%s came without mariadb-install-db; on Debian or Ubuntu, run: sudo apt-get install mariadb-server", s.program)
		}
		cmd = exec.CommandContext(ctx, paths[0], append(s.storageFlags(), "--auth-root-authentication-method=normal", "--skip-test-db")...)
	}
	// The installer is a script: end its children with it.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not make a data folder: %w\n%s", cmd.Path, errors.Join(ctx.Err(), err), output)
	}
	return nil
}

func (s *Server) launch(ctx context.Context) error {
	log, err := os.Create(filepath.Join(s.dir, "server.log"))
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()

	cmd := exec.Command(s.program, s.serverFlags()...)
	cmd.Stdout, cmd.Stderr = log, log
	// A group of its own keeps a Ctrl-C meant for a query from reaching the server.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	started, exited := make(chan error), make(chan struct{})
	go func() {
		// Pdeathsig follows the thread that started the child, not the process.
		runtime.LockOSThread()
		defer close(exited)
		started <- cmd.Start()
		_ = cmd.Wait() // an early end is reported with the log, below
	}()
	if err := <-started; err != nil {
		return err
	}
	s.process, s.exited = cmd.Process, exited

	if err := s.await(ctx); err != nil {
		output, _ := os.ReadFile(log.Name())
		return fmt.Errorf("%s did not start: %w\n%s", s.program, err, output)
	}
	return nil
}

// await returns once the server answers. It asks on the Unix socket, where no other server can be listening,
// and which opens only after the TCP port has.
func (s *Server) await(ctx context.Context) error {
	for {
		if conn, err := net.Dial("unix", s.socket()); err == nil {
			stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
			_, err = conn.Read(make([]byte, 1))
			stop()
			_ = conn.Close()
			if err == nil {
				return nil
			}
		}
		select {
		case <-s.exited:
			return errors.New("it exited")
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(25 * time.Millisecond):
		}
	}
}

// FreeAddr returns a loopback address on which nothing listens just now.
func FreeAddr() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
