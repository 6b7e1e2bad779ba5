package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"sync/atomic"
	"time"

	"github.com/go-sql-driver/mysql"

	"askproxy/internal/shop"
)

const (
	// user tells the connections through the proxy from the direct ones, which are root's.
	user = "soak"
	// One in cutEvery of a fragile client's operations is cut.
	cutEvery = 10
	// patience is how long anything may take before it counts as hung.
	patience = time.Minute
)

// client is one user of the proxy, who connects again after losing a connection.
type client struct {
	*soak
	random *rand.Rand
	// Only some clients are ever cut, so that the others' connections last and can show a leak of their own.
	fragile bool
	ledger  ledger

	pool   *sql.DB // nil between connections
	conn   *sql.Conn
	socket *socket
	era    int64 // of the backend, when the connection began
}

// work does operations at random times, a mean interval apart, until the end.
func (c *client) work(ctx context.Context, interval time.Duration, end time.Time) error {
	for due := time.Now(); ctx.Err() == nil; {
		due = due.Add(time.Duration(c.random.ExpFloat64() * float64(interval)))
		if due.After(end) || time.Now().After(end) {
			return nil
		}
		time.Sleep(time.Until(due))
		if err := c.attempt(ctx, pickOperation(c.random), c.fragile && c.random.IntN(cutEvery) == 0); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// attempt returns the errors that neither a cut nor the restart explains. Nothing explains a wrong answer.
func (c *client) attempt(ctx context.Context, op operation, cut bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if c.pool == nil {
		c.socket, c.era = new(socket), c.restarts.Load()
	}
	if cut {
		// From 20 µs to 200 ms, evenly on a log scale, reaches into logins, results and translations alike.
		delay := time.Duration(20e3 * math.Pow(1e4, c.random.Float64()))
		defer c.disconnect()
		defer time.AfterFunc(delay, c.socket.cut).Stop()
	}
	err := c.connect(ctx)
	if err == nil {
		err = op.run(c, ctx)
	}
	_, refused := errors.AsType[*mysql.MySQLError](err)
	switch {
	case err == nil:
		c.tally.add(op.name)
		return nil
	case errors.Is(err, errWrong), ctx.Err() != nil:
	case c.era%2 == 1 || c.era != c.restarts.Load():
		c.tally.add("lost to the restart")
		err = nil
	case c.socket.wasCut.Load() && !refused:
		c.tally.add("cut short")
		err = nil
	}
	c.disconnect()
	if err != nil {
		return fmt.Errorf("%s: %w", op.name, err)
	}
	return nil
}

func (c *client) connect(ctx context.Context) error {
	if c.pool != nil {
		return nil
	}
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = user, "tcp", c.proxy, shop.Database
	config.DialFunc = c.socket.dial
	if c.random.IntN(4) == 0 {
		config.TLSConfig = "skip-verify" // the proxy's certificate is self-signed
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}
	c.pool = sql.OpenDB(connector)
	c.conn, err = c.pool.Conn(ctx)
	return err
}

func (c *client) disconnect() {
	if c.conn != nil {
		_ = c.conn.Close()
	}
	if c.pool != nil {
		_ = c.pool.Close()
	}
	c.pool, c.conn = nil, nil
}

// socket is a client's TCP connection, which can be cut behind its driver's back, even before it is made.
type socket struct {
	conn   atomic.Pointer[net.TCPConn]
	wasCut atomic.Bool
}

func (s *socket) dial(ctx context.Context, network, addr string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, addr)
	if err != nil {
		return nil, err
	}
	if s.conn.Store(conn.(*net.TCPConn)); s.wasCut.Load() {
		s.cut()
	}
	return conn, nil
}

// cut ends the connection with a FIN or with a reset.
func (s *socket) cut() {
	s.wasCut.Store(true)
	if conn := s.conn.Load(); conn != nil {
		if rand.IntN(2) == 0 {
			_ = conn.SetLinger(0)
		}
		_ = conn.Close()
	}
}
