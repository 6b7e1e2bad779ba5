package proxy

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"askproxy/proxy/wire"
)

// grace is how long a peer gets for what should take no time: stopping at a time limit, or taking a last packet.
const grace = 2 * time.Second

// connection is a client and its own connection to the backend.
type connection struct {
	server          *Server
	ctx             context.Context // ends with the connection
	cancel          context.CancelFunc
	client, backend *wire.Conn
	greeting        wire.Greeting
	capabilities    wire.Capabilities

	exchange

	// The reply side's own.
	status       uint16 // the server's flags, as the client knows them
	statusUnsure bool   // an error, which has no flags, came after them
	nonce        []byte // of the latest login
	lost         error  // set by a task after which the connection cannot go on
	tornPacket   bool   // the client has part of a packet, so that no error can follow

	session
}

// session is what the proxy knows and keeps of one login. A task owns it while it runs, and otherwise the command side.
type session struct {
	caller    *caller  // nil when a command may have changed it
	current   settings // what the backend has now, while caller is set
	savepoint bool     // one may exist although the server reports no transaction

	minConfidence float64
	timeout       time.Duration
	thread        thread
	history       []Question
	diagnostics   *diagnostics // nil when the last statement was the backend's

	prepared map[uint32]*prepared
	// lastPrepared is the id of the latest prepared statement if that is the proxy's, and otherwise 0.
	lastPrepared uint32
}

func newConnection(ctx context.Context, server *Server, client *wire.Conn) *connection {
	c := &connection{server: server, client: client}
	c.ctx, c.cancel = context.WithCancel(ctx)
	c.taskDone = make(chan struct{}, 1)
	c.forgetSession()
	return c
}

// forgetSession goes with the commands that make the backend forget its own.
func (c *connection) forgetSession() {
	c.session = session{minConfidence: c.server.config.MinConfidence, timeout: c.server.config.Timeout}
}

// relay serves a logged-in client until either side ends.
func (c *connection) relay() {
	var commands sync.WaitGroup
	defer commands.Wait()
	defer c.close()
	defer context.AfterFunc(c.ctx, c.close)()
	commands.Go(func() {
		defer c.cancel()
		defer c.survivePanic()
		c.relayCommands()
	})
	c.relayReplies()
}

// close ends the connection's work and every wait on its sockets. It may be called more than once.
func (c *connection) close() {
	c.cancel()
	_ = c.client.Close()
	if c.backend != nil {
		_ = c.backend.Close()
	}
}

// release frees everything, once no other goroutine uses the connection.
func (c *connection) release() {
	c.close()
	c.client.Release()
	if c.backend != nil {
		c.backend.Release()
	}
}

// survivePanic, when deferred, makes a bug end one connection rather than all.
func (c *connection) survivePanic() {
	if cause := recover(); cause != nil {
		c.logPanic(cause)
	}
}

func (c *connection) logPanic(cause any) {
	c.server.config.Logger.Error("panic", "connection", c.greeting.ConnectionID, "cause", cause, "stack", string(debug.Stack()))
}
