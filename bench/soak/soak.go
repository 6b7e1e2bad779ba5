package main

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"askproxy/internal/dbserver"
)

const (
	// After each round the clients stand idle, and the proxy is checked for leaks.
	rounds = 40
	// The restart ends every connection. It comes early, so that memory is compared on connections that have lasted.
	restartRound = 8
)

// soak is what the clients share.
type soak struct {
	server         *dbserver.Server
	direct         *sql.DB
	proxy, metrics string // addresses
	web            http.Client
	unused         usage

	// restarts counts their beginnings and their ends, so it is odd during one.
	restarts atomic.Int64
	rows     atomic.Int64
	tally    tally
}

// run keeps the clients at work for the duration, each with a mean interval between its operations.
func (s *soak) run(ctx context.Context, clients []*client, duration, interval time.Duration) (err error) {
	s.unused = usage{goroutines: math.Inf(1), files: math.Inf(1)}
	if s.unused, err = s.settle(ctx, 0); err != nil {
		return err
	}
	var usages []usage
	fmt.Println("Round  Rows compared  Clients  Goroutines  Resident MB  Heap target MB")
	for round := 1; round <= rounds; round++ {
		u, err := s.round(ctx, clients, duration/rounds, interval, round == restartRound)
		if err != nil {
			return fmt.Errorf("round %d: %w", round, err)
		}
		fmt.Printf("%5d %14d %8.0f %11.0f %12.1f %15.1f\n", round, s.rows.Load(), u.clients, u.goroutines, u.resident/1e6, u.heap/1e6)
		usages = append(usages, u)
	}
	s.tally.print()
	if err := s.finish(ctx, clients); err != nil {
		return err
	}
	return checkMemory(usages)
}

func (s *soak) round(ctx context.Context, clients []*client, length, interval time.Duration, restart bool) (usage, error) {
	end := time.Now().Add(length)
	group, working := errgroup.WithContext(ctx)
	for _, c := range clients {
		group.Go(func() error { return c.work(working, interval, end) })
	}
	if restart {
		group.Go(func() error {
			time.Sleep(length / 2)
			s.restarts.Add(1)
			defer s.restarts.Add(1)
			return s.server.Restart(working)
		})
	}
	if err := group.Wait(); err != nil {
		return usage{}, err
	}
	time.Sleep(time.Until(end))
	connected := 0
	for _, c := range clients {
		if c.era != s.restarts.Load() {
			c.disconnect() // the restart would excuse its next error, however late
		}
		if c.pool != nil {
			connected++
		}
	}
	return s.settle(ctx, connected)
}

// finish checks that nothing stays behind the last client, but the rows that were committed.
func (s *soak) finish(ctx context.Context, clients []*client) error {
	written := 0
	for _, c := range clients {
		c.disconnect()
		rows, err := c.audit(ctx)
		if err != nil {
			return err
		}
		written += rows
	}
	u, err := s.settle(ctx, 0)
	if err != nil {
		return err
	}
	fmt.Printf("\nRows: %d read and %d written, none wrong or lost\n", s.rows.Load(), written)
	fmt.Printf("Before and after: %v and %v goroutines, %v and %v open files, %v and %v prepared statements\n",
		s.unused.goroutines, u.goroutines, s.unused.files, u.files, s.unused.statements, u.statements)
	return nil
}

// tally counts operations by how they ended.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[name]++
}

func (t *tally) print() {
	fmt.Println("\nOperations")
	for _, name := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Printf("%10d  %s\n", t.counts[name], name)
	}
}
