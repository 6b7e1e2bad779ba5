package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"askproxy/bench/rig"
)

// largeResult is about 950 MB, far more than a proxy could hold unnoticed.
const largeResult = 5_000_000

// compareMemory starts each proxy afresh, so that memory left over from other work cannot hide any growth.
func compareMemory(ctx context.Context, proxies []rig.Program, idle int) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Resident memory\tAt start\tPeak in a result of %d rows\tWith %d idle connections\tFor each\n", largeResult, idle)
	for _, p := range proxies {
		r, err := p.Start(ctx)
		if err != nil {
			return err
		}
		_, atStart, startErr := r.Usage()
		peak, peakErr := residentInResult(ctx, r)
		withIdle, idleErr := residentWithIdle(ctx, r, idle)
		r.Stop()
		if err := errors.Join(startErr, peakErr, idleErr); err != nil {
			return fmt.Errorf("memory, %s: %w", p.Name, err)
		}
		fmt.Fprintf(table, "%s\t%.1f MB\t%.1f MB\t%.1f MB\t%.1f KB\n",
			p.Name, atStart/1e6, peak/1e6, withIdle/1e6, (withIdle-atStart)/1e3/float64(idle))
	}
	return table.Flush()
}

func residentInResult(ctx context.Context, r rig.Route) (peak float64, err error) {
	done := make(chan error, 1)
	go func() {
		_, _, err := readRows(ctx, r.Addr, largeResult)
		done <- err
	}()
	for {
		_, resident, err := r.Usage()
		if err != nil {
			return 0, err
		}
		peak = max(peak, resident)
		select {
		case err := <-done:
			return peak, err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// residentWithIdle measures connections that have each read a result, as those in a pool have.
func residentWithIdle(ctx context.Context, r rig.Route, idle int) (float64, error) {
	db := sql.OpenDB(rig.Connector(r.Addr, database))
	defer db.Close()
	for range idle {
		conn, err := db.Conn(ctx)
		if err != nil {
			return 0, err
		}
		defer conn.Close()
		if _, err := conn.ExecContext(ctx, "SELECT c FROM sbtest1 LIMIT 1000"); err != nil {
			return 0, err
		}
	}
	_, resident, err := r.Usage()
	return resident, err
}
