package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"askproxy/bench/rig"
	"askproxy/internal/dbserver"
)

const (
	database = "bench"
	// roundTime is the shortest that sysbench can run. Short rounds spread a disturbance over all the routes.
	roundTime = time.Second
)

// workload runs for about roundTime, and returns how many of its units it did, in how many seconds.
type workload struct {
	name, unit string
	run        func(ctx context.Context, addr string) (count, seconds float64, err error)
}

var workloads = []workload{
	{"Point selects, 1 thread", "query", sysbenchRound("oltp_point_select", 1)},
	{"Point selects, 16 threads", "query", sysbenchRound("oltp_point_select", 16)},
	{"Read-write, 4 threads", "transaction", sysbenchRound("oltp_read_write", 4)},
	{"A million rows", "row", func(ctx context.Context, addr string) (float64, float64, error) { return readRows(ctx, addr, 1e6) }},
	{"Connections, 4 threads", "login", logInRound},
}

// load makes sysbench's table and returns the server's version.
func load(ctx context.Context, server *dbserver.Server) (version string, err error) {
	if err := server.Load(ctx, database, "DO 0"); err != nil {
		return "", err
	}
	if _, err := sysbench(ctx, server.Addr, "oltp_read_write", "prepare"); err != nil {
		return "", err
	}
	db := sql.OpenDB(rig.Connector(server.Addr, database))
	defer db.Close()
	err = db.QueryRowContext(ctx, "SELECT VERSION()").Scan(&version)
	return version, err
}

func sysbench(ctx context.Context, addr string, args ...string) ([]byte, error) {
	host, port, _ := net.SplitHostPort(addr)
	common := []string{"--mysql-host=" + host, "--mysql-port=" + port, "--mysql-user=root", "--mysql-db=" + database, "--table-size=100000"}
	output, err := exec.CommandContext(ctx, "sysbench", append(common, args...)...).CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("sysbench %v: %w\n%s", args, err, output)
	}
	return output, nil
}

var sysbenchTotals = regexp.MustCompile(`(?s)total time: +([\d.]+)s.*total number of events: +(\d+)`)

func sysbenchRound(test string, threads int) func(context.Context, string) (float64, float64, error) {
	return func(ctx context.Context, addr string) (float64, float64, error) {
		output, err := sysbench(ctx, addr, fmt.Sprint("--threads=", threads), fmt.Sprint("--time=", roundTime.Seconds()), test, "run")
		if err != nil {
			return 0, 0, err
		}
		totals := sysbenchTotals.FindSubmatch(output)
		if totals == nil {
			return 0, 0, fmt.Errorf("sysbench printed no totals:\n%s", output)
		}
		seconds, secondsErr := strconv.ParseFloat(string(totals[1]), 64)
		count, countErr := strconv.ParseFloat(string(totals[2]), 64)
		return count, seconds, errors.Join(secondsErr, countErr)
	}
}

// readRows reads one result of rows of about 190 bytes.
func readRows(ctx context.Context, addr string, want int) (count, seconds float64, err error) {
	db := sql.OpenDB(rig.Connector(addr, database))
	defer db.Close()
	began := time.Now()
	rows, err := db.QueryContext(ctx, fmt.Sprint("SELECT b.id, b.c, b.pad FROM (SELECT id FROM sbtest1 LIMIT 100) a STRAIGHT_JOIN sbtest1 b LIMIT ", want))
	if err != nil {
		return 0, 0, err
	}
	for rows.Next() {
		count++
	}
	if err = rows.Err(); err == nil && int(count) != want {
		err = fmt.Errorf("got %.0f rows of %d", count, want)
	}
	return count, time.Since(began).Seconds(), err
}

func logInRound(ctx context.Context, addr string) (count, seconds float64, err error) {
	var logins atomic.Int64
	var threads errgroup.Group
	began := time.Now()
	for range 4 {
		threads.Go(func() (err error) {
			for ; err == nil && time.Since(began) < roundTime; logins.Add(1) {
				err = rig.LogIn(ctx, addr, database)
			}
			return err
		})
	}
	err = threads.Wait()
	return float64(logins.Load()), time.Since(began).Seconds(), err
}
