package wire

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"
)

// pipe returns a Conn and the other end of its socket.
func pipe(t testing.TB) (*Conn, net.Conn) {
	t.Helper()
	fds, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	var ends [2]net.Conn
	for i, fd := range fds {
		file := os.NewFile(uintptr(fd), "pipe")
		if ends[i], err = net.FileConn(file); errors.Join(err, file.Close()) != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = ends[i].Close() })
	}
	c, err := NewConn(ends[0])
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Release)
	return c, ends[1]
}

// reading returns a Conn that gets the data and then the end of the stream.
func reading(t testing.TB, data []byte) *Conn {
	c, other := pipe(t)
	go func() {
		_, _ = other.Write(data) // a test may stop reading early
		_ = other.Close()
	}()
	return c
}

func TestPayloadsOfEverySizeSurviveFraming(t *testing.T) {
	for size, wantPackets := range map[int]byte{0: 1, 1: 1, BufferSize: 1, MaxPayload - 1: 1, MaxPayload: 2, MaxPayload + 1: 2} {
		payload := bytes.Repeat([]byte("abcdefg"), size/7+1)[:size]
		data, next := Frame(255, payload, payload, []byte("end"))
		c := reading(t, data)
		c.Seq = 255
		got, err := c.ReadPacket(size)
		if err != nil || !bytes.Equal(got, payload) || c.Seq != wantPackets-1 {
			t.Errorf("size %d: got %d bytes, next packet %d, %v", size, len(got), c.Seq, err)
		}
		skipErr := c.SkipPacket()
		if got, err = c.ReadPacket(3); string(got) != "end" || c.Seq != next {
			t.Errorf("after skipping size %d: %q, %v, %v", size, got, skipErr, err)
		}
	}
}

func TestReadPacketFaults(t *testing.T) {
	for data, want := range map[string]error{
		"":                    io.EOF,
		"\x01\x00":            io.EOF,
		"\x02\x00\x00\x00a":   io.ErrUnexpectedEOF,
		"\x01\x00\x00\x01a":   ErrMalformed,
		"\x03\x00\x00\x00abc": ErrTooLarge,
	} {
		if _, err := reading(t, []byte(data)).ReadPacket(2); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", data, err, want)
		}
	}
}

func TestAWaitingConnHoldsNoBufferAndOutlastsADeadline(t *testing.T) {
	c, other := pipe(t)
	for _, text := range []string{"first", "second"} {
		_ = c.SetReadDeadline(time.Time{})
		_, _ = io.WriteString(other, text)
		if got, err := c.Peek(len(text)); string(got) != text {
			t.Fatal(got, err)
		}
		c.Discard(len(text))
		for c.buffer != nil { // a deadline can pass before the first look at the socket
			_ = c.SetReadDeadline(time.Now().Add(10 * time.Millisecond))
			if err := c.Fill(); !errors.Is(err, os.ErrDeadlineExceeded) {
				t.Fatal(err)
			}
		}
	}
}

func FuzzReadPacket(f *testing.F) {
	for _, seed := range []string{"", "\x00\x00\x00\x00", "\x01\x00\x00\x00a\x02\x00\x00\x01bc", "\xff\xff\xff\x00a", "\x01\x00\x00\x09a"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		const limit = 100
		c := reading(t, data)
		var payloads [][]byte
		for payload, err := c.ReadPacket(limit); err == nil; payload, err = c.ReadPacket(limit) {
			if payloads = append(payloads, payload); len(payload) > limit {
				t.Fatalf("read %d bytes", len(payload))
			}
		}
		if again, _ := Frame(0, payloads...); !bytes.HasPrefix(data, again) {
			t.Errorf("read %q from %q", payloads, data)
		}
	})
}

func BenchmarkForward(b *testing.B) {
	from, sender := pipe(b)
	to, receiver := pipe(b)
	packet, _ := Frame(0, []byte("\x03SELECT c FROM sbtest1 WHERE id=5"))
	b.ReportAllocs()
	for b.Loop() {
		_, writeErr := sender.Write(packet)
		fillErr := from.Fill()
		forwardErr := from.Forward(to, len(from.Buffered()))
		if _, err := receiver.Read(packet); errors.Join(writeErr, fillErr, forwardErr, err) != nil {
			b.Fatal(writeErr, fillErr, forwardErr, err)
		}
	}
}
