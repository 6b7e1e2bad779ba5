// Package proxy relays MySQL connections to one backend and answers the ASK statements among them.
//
// Each client has its own backend connection and two goroutines, one for each direction (commands.go, replies.go).
// Ordinary traffic is never handed between them: they share only a queue of the replies that are still owed.
// A statement that the proxy answers itself becomes a task, which the reply side runs once that queue is empty.
package proxy

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
)

// Server is a proxy in front of one backend.
type Server struct {
	config     Config
	translator Translator
	tls        *tlsSettings
	isLoopback func(net.IP) bool

	logins    loginGate
	clients   atomic.Int64
	accepting atomic.Bool
	byID      sync.Map // from the backend's connection id to *connection, for KILL
}

// New checks the settings and reads the certificates. It does not contact the backend.
func New(config Config, translator Translator) (*Server, error) {
	config, err := config.complete()
	if err != nil {
		return nil, err
	}
	tls, err := newTLSSettings(config)
	if err != nil {
		return nil, err
	}
	return &Server{
		config:     config,
		translator: translator,
		tls:        tls,
		isLoopback: func(ip net.IP) bool { return ip.IsLoopback() || ip.IsUnspecified() },
		logins:     loginGate{slots: make(chan struct{}, maxPendingLogins)},
	}, nil
}

// Serve accepts clients until ctx is done, then closes the listener, drains and returns nil. Draining closes each
// connection as soon as it is idle and outside a transaction, and all that are left after Config.DrainTimeout.
// Serve refuses at once a listener beyond loopback in front of a loopback backend, unless that is allowed.
// The listener's connections must be TCP or Unix sockets.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	draining, drain := context.WithCancel(ctx)
	defer drain()
	if err := s.checkListener(ctx, listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	context.AfterFunc(draining, func() { _ = listener.Close() })
	alive, cutOff := context.WithCancel(context.WithoutCancel(ctx))
	defer cutOff()

	var clients sync.WaitGroup
	s.accepting.Store(true)
	err := s.accept(draining, listener, func(conn net.Conn) {
		admitted := s.clients.Add(1) <= int64(s.config.MaxConnections)
		clients.Go(func() {
			defer s.clients.Add(-1)
			s.serveClient(alive, draining, conn, admitted)
		})
	})
	s.accepting.Store(false)

	drain()
	defer time.AfterFunc(s.config.DrainTimeout, cutOff).Stop()
	clients.Wait()
	return err
}

func (s *Server) accept(ctx context.Context, listener net.Listener, serve func(net.Conn)) error {
	for {
		conn, err := listener.Accept()
		switch {
		case err == nil:
			serve(conn)
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, net.ErrClosed):
			return err
		default: // out of file descriptors, most likely, which passes as clients leave
			s.config.Logger.Error("cannot accept a client", "error", err)
			time.Sleep(100 * time.Millisecond)
		}
	}
}

// serveClient owns conn. The connection is cut when alive ends, and drains when draining does.
func (s *Server) serveClient(alive, draining context.Context, conn net.Conn, admitted bool) {
	keepAlive(conn)
	client, err := wire.NewConn(conn)
	if err != nil {
		s.config.Logger.Error("cannot serve a client", "error", errors.Join(err, conn.Close()))
		return
	}
	c := newConnection(alive, s, client)
	defer c.release()
	defer c.survivePanic()
	if !admitted {
		c.refuse(newError(mysql.ER_CON_COUNT_ERROR,
			"Too many connections: askproxy allows %d (--max-connections)", s.config.MaxConnections))
		return
	}
	if err := c.login(draining); err != nil {
		c.refuse(err)
		return
	}
	s.byID.Store(c.greeting.ConnectionID, c)
	defer s.byID.CompareAndDelete(c.greeting.ConnectionID, c)
	defer context.AfterFunc(draining, c.drain)()
	c.relay()
}

// Connections returns the number of connected clients.
func (s *Server) Connections() int { return int(s.clients.Load()) }

// Ready returns nil if the proxy is accepting clients and the backend greets it, and otherwise the reason.
// The backend sees a refused login, which it does not hold against the host.
func (s *Server) Ready(ctx context.Context) error {
	if !s.accepting.Load() {
		return errors.New("not accepting clients")
	}
	ctx, cancel := context.WithTimeout(ctx, s.config.LoginTimeout)
	defer cancel()
	backend, _, err := s.dial(ctx)
	if err != nil {
		return err
	}
	defer backend.Release()
	abandonLogin(backend, wire.BasicLogin())
	return backend.Close()
}

var errExposed = errors.New("the backend is on loopback, so it would take every remote client for a local one " +
	"and open its @localhost accounts to them; listen on loopback, or accept that with --allow-remote-clients")

// checkListener passes a backend whose name does not resolve yet: each login is checked again.
func (s *Server) checkListener(ctx context.Context, addr net.Addr) error {
	if tcp, ok := addr.(*net.TCPAddr); !ok || tcp.IP.IsLoopback() || s.config.AllowRemoteClients {
		return nil
	}
	host, _, _ := net.SplitHostPort(s.config.Backend)
	ips, _ := net.DefaultResolver.LookupIP(ctx, "ip", host)
	for _, ip := range ips {
		if s.isLoopback(ip) {
			return fmt.Errorf("--listen %s: %w", addr, errExposed)
		}
	}
	return nil
}

func (s *Server) isLocal(peer net.Conn) bool {
	tcp, ok := peer.RemoteAddr().(*net.TCPAddr)
	return !ok || s.isLoopback(tcp.IP)
}

// keepAlive finds out a remote peer that has vanished. The kernel knows that of a local one.
func keepAlive(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok && !tcp.RemoteAddr().(*net.TCPAddr).IP.IsLoopback() {
		_ = tcp.SetKeepAliveConfig(net.KeepAliveConfig{Enable: true}) // fails only once the peer has gone
	}
}
