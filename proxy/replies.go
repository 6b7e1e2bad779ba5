package proxy

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/statement"
	"askproxy/proxy/wire"
	"askproxy/schema"
)

// relayReplies forwards what the backend sends, and runs tasks whenever no reply is owed.
func (c *connection) relayReplies() {
	var reply wire.Reply
	for {
		err := c.backend.Fill()
		switch {
		case err == nil:
			if c.backend.Forward(c.client, c.scanReplies(&reply)) != nil {
				return
			}
		case !errors.Is(err, os.ErrDeadlineExceeded):
			if shape := c.oldestOwed(); shape != wire.NoReply && shape != wire.Stream && reply.BetweenPackets() {
				if reply.Done() {
					reply.Seq = 1
				}
				c.sendLast(reply.Seq, errBackendLost)
			}
			return
		case !c.attend():
			return
		}
	}
}

// scanReplies returns how many of the buffered bytes can be forwarded.
func (c *connection) scanReplies(reply *wire.Reply) int {
	data := c.backend.Buffered()
	at := 0
	for at < len(data) {
		if reply.Done() {
			shape := c.oldestOwed()
			if shape == wire.NoReply || shape == wire.Stream { // such as the error that announces an idle timeout
				return len(data)
			}
			*reply = wire.NewReply(c.capabilities, shape)
		}
		at += reply.Scan(data[at:])
		if reply.WantsFile {
			reply.WantsFile = false
			c.uploading.Store(true)
		}
		if !reply.Done() {
			break
		}
		c.noteStatus(reply)
		c.settle()
	}
	return at
}

func (c *connection) noteStatus(reply *wire.Reply) {
	if reply.HasStatus {
		c.status = reply.Status
	}
	c.statusUnsure = reply.Failed || c.statusUnsure && !reply.HasStatus
}

// attend does what the reply side was woken for, and reports whether the connection goes on.
func (c *connection) attend() bool {
	ctx, t, drained := c.takeDue(c.status&mysql.SERVER_STATUS_IN_TRANS != 0)
	if drained {
		_ = c.backend.SetWriteDeadline(time.Now().Add(grace))
		_ = c.backend.WriteCommand([]byte{mysql.COM_QUIT}) // so that the backend does not log an aborted connection
		return false
	}
	return t == nil || c.runTask(ctx, t)
}

func (c *connection) runTask(ctx context.Context, t task) bool {
	err := t(ctx)
	if err != nil && c.lost == nil {
		failure := clientError(err)
		c.noteFailure(failure)
		_ = c.loseClient(c.client.WritePackets(c.errorPayload(failure)))
	} else if c.lost != nil && !c.tornPacket {
		c.sendLast(c.client.Seq, clientError(c.lost))
	}
	if c.lost != nil {
		return false
	}
	c.finishTask()
	return true
}

// sendLast tells the client why its connection ends.
func (c *connection) sendLast(seq byte, failure *schema.Error) {
	packet, _ := wire.Frame(seq, wire.ErrorPayload(failure))
	_ = c.client.SetWriteDeadline(time.Now().Add(grace))
	_, _ = c.client.Write(packet) // the client may be gone
}

// stream sends a command of a task and passes the reply to the client as it comes. If the reply holds an error back,
// that is returned. The backend must finish by the deadline, if there is one, not counting waits for the client.
func (c *connection) stream(command []byte, reply *wire.Reply, deadline time.Time) error {
	if err := c.send(command, deadline); err != nil {
		return err
	}
	for {
		if err := c.lose(c.backend.Fill()); err != nil {
			return err
		}
		n, began := reply.Scan(c.backend.Buffered()), time.Now()
		if err := c.loseClient(c.backend.Forward(c.client, n)); err != nil {
			return err
		}
		c.client.Seq, c.tornPacket = reply.Seq, !reply.BetweenPackets()
		switch {
		case reply.WantsFile:
			return c.lose(errors.New("the backend asked for a local file in the middle of an ASK statement"))
		case reply.Done():
			c.noteStatus(reply)
			return c.heldError(reply)
		case !deadline.IsZero():
			deadline = deadline.Add(time.Since(began))
			_ = c.backend.SetReadDeadline(deadline.Add(grace))
		}
	}
}

func (c *connection) heldError(reply *wire.Reply) error {
	if !reply.Failed || !reply.HoldError {
		return nil
	}
	c.backend.Seq = reply.Seq
	payload, err := c.backend.ReadPacket(wire.MaxPayload)
	if err != nil {
		return c.lose(err)
	}
	failure := wire.ParseError(payload)
	failure.Message, _ = c.caller.results.Decode(failure.Message)
	return failure
}

// pass relays a command from within a task, with nothing changed.
func (c *connection) pass(command []byte) (failed bool, err error) {
	c.noteForwarded(wire.Command(command), statement.Other)
	reply := wire.NewReply(c.capabilities, wire.ShapeOf(command))
	err = c.stream(command, &reply, time.Time{})
	return reply.Failed, err
}

// send writes a command of a task, and gives the backend until a little after the deadline, if any, to answer.
func (c *connection) send(command []byte, deadline time.Time) error {
	if c.lost != nil {
		return c.lost
	}
	if !deadline.IsZero() {
		deadline = deadline.Add(grace)
	}
	_ = c.backend.SetDeadline(deadline)
	return c.lose(c.backend.WriteCommand(command))
}
