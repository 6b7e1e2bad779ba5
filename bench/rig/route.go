// Package rig starts and watches the proxies that the benchmarks measure.
package rig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/prometheus/procfs"

	"askproxy/internal/dbserver"
)

// Program is a proxy that can be started on an address. Its command's Stderr, if set, gets all its output.
type Program struct {
	Name    string
	Command func(listen string) *exec.Cmd
}

// Askproxy is the program at path, with any further flags.
func Askproxy(path, backend string, flags ...string) Program {
	return Program{"askproxy", func(listen string) *exec.Cmd {
		return exec.Command(path, append([]string{"--backend", backend, "--listen", listen}, flags...)...)
	}}
}

// Route is a way to the server: a running proxy, or with no process the server's own address.
type Route struct {
	Name, Addr string
	process    *procfs.Proc
	Stop       func()
}

// Start returns once a login has passed through the proxy.
func (p Program) Start(ctx context.Context) (Route, error) {
	addr, err := dbserver.FreeAddr()
	if err != nil {
		return Route{}, err
	}
	r := Route{Name: p.Name, Addr: addr}
	var output opening
	cmd := p.Command(r.Addr)
	log := io.MultiWriter(&output, cmp.Or(cmd.Stderr, io.Discard))
	cmd.Stdout, cmd.Stderr = log, log
	if err := cmd.Start(); err != nil {
		return r, err
	}
	alive, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = cmd.Wait() // an early end is reported with the output, below
	}()
	r.Stop = func() {
		_ = cmd.Process.Kill()
		<-alive.Done()
	}
	for deadline := time.Now().Add(time.Minute); LogIn(ctx, r.Addr, "") != nil; time.Sleep(10 * time.Millisecond) {
		if ctx.Err() != nil || alive.Err() != nil || time.Now().After(deadline) {
			r.Stop()
			return r, fmt.Errorf("%s did not start: %s", p.Name, strings.TrimSpace(string(output)))
		}
	}
	process, err := procfs.NewProc(cmd.Process.Pid)
	if r.process = &process; err != nil {
		r.Stop()
	}
	return r, err
}

// Usage returns the proxy's CPU seconds so far and its resident bytes.
func (r Route) Usage() (cpu, resident float64, err error) {
	if r.process == nil {
		return 0, 0, nil
	}
	stat, statErr := r.process.Stat()
	// The size in stat is an estimate, which can be off by more than a connection's cost.
	memory, memoryErr := r.process.ProcSMapsRollup()
	return stat.CPUTime(), float64(memory.Rss), errors.Join(statErr, memoryErr)
}

// opening keeps the start of a log, which gets a line for every question.
type opening []byte

func (o *opening) Write(text []byte) (int, error) {
	*o = append(*o, text[:min(len(text), 4096-len(*o))]...)
	return len(text), nil
}
