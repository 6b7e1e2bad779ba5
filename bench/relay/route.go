package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

// program is a proxy that can be started on an address.
type program struct {
	name    string
	command func(listen string) *exec.Cmd
}

// haproxy has its default settings, which take a thread for each core.
func haproxy(backend string, connections int) program {
	const config = `global
  maxconn %d
listen mysql
  mode tcp
  timeout connect 10s
  timeout client 1h
  timeout server 1h
  bind %s
  server backend %s
`
	return program{"HAProxy", func(listen string) *exec.Cmd {
		cmd := exec.Command("haproxy", "-db", "-f", "/dev/stdin")
		cmd.Stdin = strings.NewReader(fmt.Sprintf(config, connections, listen, backend))
		return cmd
	}}
}

func askproxy(path, backend string) program {
	return program{"askproxy", func(listen string) *exec.Cmd {
		return exec.Command(path, "--backend", backend, "--listen", listen)
	}}
}

// route is a way to the server: a running proxy, or with no process the server's own address.
type route struct {
	name, addr string
	process    *procfs.Proc
	stop       func()
}

// start returns once a login has passed through the proxy.
func (p program) start(ctx context.Context) (route, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return route{}, err
	}
	r := route{name: p.name, addr: listener.Addr().String()}
	var output bytes.Buffer
	cmd := p.command(r.addr)
	cmd.Stdout, cmd.Stderr = &output, &output
	if err := errors.Join(listener.Close(), cmd.Start()); err != nil {
		return r, err
	}
	alive, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = cmd.Wait() // an early end is reported with the output, below
	}()
	r.stop = func() {
		_ = cmd.Process.Kill()
		<-alive.Done()
	}
	for deadline := time.Now().Add(time.Minute); logIn(ctx, r.addr) != nil; time.Sleep(50 * time.Millisecond) {
		if ctx.Err() != nil || alive.Err() != nil || time.Now().After(deadline) {
			r.stop()
			return r, fmt.Errorf("%s did not start: %s", p.name, strings.TrimSpace(output.String()))
		}
	}
	process, err := procfs.NewProc(cmd.Process.Pid)
	if r.process = &process; err != nil {
		r.stop()
	}
	return r, err
}

// usage returns the proxy's CPU seconds so far and its resident bytes.
func (r route) usage() (cpu, resident float64, err error) {
	if r.process == nil {
		return 0, 0, nil
	}
	stat, statErr := r.process.Stat()
	// The size in stat is an estimate, which can be off by more than a connection's cost.
	memory, memoryErr := r.process.ProcSMapsRollup()
	return stat.CPUTime(), float64(memory.Rss), errors.Join(statErr, memoryErr)
}
