package proxy

import (
	"bytes"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"io"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
)

// peer is a client that sends whatever bytes it is told to. It shares no code with the proxy's reading of replies.
type peer struct {
	net.Conn
	t            testing.TB
	greeting     wire.Greeting
	capabilities wire.Capabilities
	nonce        []byte
	seq          byte
	marker       string // a statement that fails with error 1644
	// watch, if set, sees each exchange.
	watch func(commands [][]byte, replies []packet)
}

const basicCapabilities = wire.Capabilities(mysql.CLIENT_PROTOCOL_41 | mysql.CLIENT_SECURE_CONNECTION | mysql.CLIENT_PLUGIN_AUTH |
	mysql.CLIENT_CONNECT_WITH_DB | mysql.CLIENT_TRANSACTIONS | mysql.CLIENT_LOCAL_FILES |
	mysql.CLIENT_MULTI_STATEMENTS | mysql.CLIENT_MULTI_RESULTS | mysql.CLIENT_PS_MULTI_RESULTS)

func dial(t testing.TB, addr string) *peer {
	p := &peer{Conn: must(net.Dial("tcp", addr)), t: t, marker: "ASK will it rain"}
	check(p.SetDeadline(time.Now().Add(30 * time.Second)))
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func greeted(t testing.TB, addr string) *peer {
	p := dial(t, addr)
	p.greeting = must(wire.ParseGreeting(p.read()))
	p.nonce = p.greeting.Nonce
	return p
}

// peer logs root in through the proxy.
func (r *rig) peer(extra wire.Capabilities) *peer { return r.peerAt(r.addr, extra) }

func (r *rig) peerAt(addr string, extra wire.Capabilities) *peer {
	p := greeted(r.t, addr)
	if addr == r.backend.Addr {
		p.marker = "SIGNAL SQLSTATE '45000'"
	}
	login := p.login("root", r.database, extra)
	if extra.Has(wire.TLS) {
		p.startTLS(login)
	}
	p.write(login)
	p.wantOK(p.authenticate(""))
	return p
}

func (p *peer) plugin() string {
	if p.greeting.MariaDB {
		return mysql.AUTH_NATIVE_PASSWORD
	}
	return mysql.AUTH_CACHING_SHA2_PASSWORD
}

// login has no password in it. The server asks for one if the account has another plugin.
func (p *peer) login(user, database string, extra wire.Capabilities) []byte {
	p.capabilities = (basicCapabilities | extra) & p.greeting.Capabilities
	fixed := make([]byte, wire.TLSRequestSize)
	binary.LittleEndian.PutUint32(fixed, uint32(p.capabilities))
	binary.LittleEndian.PutUint32(fixed[28:], uint32(p.capabilities>>32))
	fixed[8] = 45
	return append(fixed, user+"\x00\x00"+database+"\x00"+p.plugin()+"\x00"...)
}

func (p *peer) startTLS(login []byte) {
	p.write(login[:wire.TLSRequestSize])
	p.Conn = tls.Client(p.Conn, &tls.Config{InsecureSkipVerify: true})
}

func (p *peer) changeUser(user, password, database string) (verdict []byte) {
	scramble := p.scramble(p.plugin(), password)
	p.seq = 0
	p.write(command(mysql.COM_CHANGE_USER, user+"\x00", byte(len(scramble)), scramble, database+"\x00", uint16(45), p.plugin()+"\x00"))
	return p.authenticate(password)
}

func (p *peer) scramble(plugin, password string) []byte {
	if plugin == mysql.AUTH_NATIVE_PASSWORD {
		return mysql.CalcNativePassword(p.nonce, []byte(password))
	}
	return mysql.CalcCachingSha2Password(p.nonce, []byte(password))
}

func (p *peer) authenticate(password string) (verdict []byte) {
	for {
		challenge := p.read()
		plugin, nonce, isSwitch := wire.ParseAuthSwitch(challenge)
		switch {
		case isSwitch:
			p.nonce = nonce
			p.write(p.scramble(plugin, password))
		case bytes.Equal(challenge, fastAuthDone):
		case !bytes.Equal(challenge, fullAuthNeeded):
			return challenge
		case p.capabilities.Has(wire.TLS):
			p.write([]byte(password + "\x00"))
		default:
			p.write(cachingKeyRequest)
			block, _ := pem.Decode(p.read()[1:])
			p.write(must(mysql.EncryptPassword(password, p.nonce, must(x509.ParsePKIXPublicKey(block.Bytes)).(*rsa.PublicKey))))
		}
	}
}

// command joins strings, bytes and little-endian numbers.
func command(kind byte, fields ...any) []byte {
	payload := []byte{kind}
	for _, field := range fields {
		if text, ok := field.(string); ok {
			field = []byte(text)
		}
		payload = must(binary.Append(payload, binary.LittleEndian, field))
	}
	return payload
}

// framed returns commands as they are on the wire.
func framed(commands ...[]byte) (all []byte) {
	for _, payload := range commands {
		packets, _ := wire.Frame(0, payload)
		all = append(all, packets...)
	}
	return all
}

func (p *peer) query(text string) []byte { return p.capabilities.Query(text) }

// execute runs a prepared statement that has no parameters.
func execute(id uint32, cursor byte) []byte {
	return command(mysql.COM_STMT_EXECUTE, id, cursor, uint32(1))
}

func (p *peer) write(payloads ...[]byte) {
	var packets []byte
	packets, p.seq = wire.Frame(p.seq, payloads...)
	must(p.Write(packets))
}

func (p *peer) send(commands ...[]byte) {
	must(p.Write(framed(commands...)))
	p.seq = 1
}

// tryRead returns one packet's payload, which is not joined to the next.
func (p *peer) tryRead() ([]byte, error) {
	header := make([]byte, wire.HeaderSize)
	if _, err := io.ReadFull(p, header); err != nil {
		return nil, err
	}
	size, seq := wire.Header(header)
	payload := make([]byte, size)
	_, err := io.ReadFull(p, payload)
	p.seq = seq + 1
	return payload, err
}

func (p *peer) read() []byte {
	p.t.Helper()
	want := p.seq + 1
	payload, err := p.tryRead()
	if err != nil || p.seq != want {
		p.t.Fatalf("packet %d in place of %d: %.100q, %v", p.seq-1, want-1, payload, err)
	}
	return payload
}

// packet is a payload with its sequence number.
type packet struct {
	seq     byte
	payload string
}

// exchange sends commands and the marker in one write, and returns all that comes before the marker's error.
// The proxy can answer the marker in its place only if it has followed each reply to its very end.
func (p *peer) exchange(commands ...[]byte) (replies []packet) {
	p.t.Helper()
	go func() { _, _ = p.Write(framed(append(slices.Clip(commands), p.query(p.marker))...)) }()
	for {
		payload, err := p.tryRead()
		if err != nil {
			p.t.Fatalf("after %.200q: %v", replies, err)
		}
		if bytes.HasPrefix(payload, command(mysql.ERR_HEADER, uint16(mysql.ER_SIGNAL_EXCEPTION))) {
			if p.watch != nil {
				p.watch(commands, replies)
			}
			return replies
		}
		replies = append(replies, packet{p.seq - 1, string(payload)})
	}
}

// prepare returns the statement's id, and the reply without it.
func (p *peer) prepare(text string) (uint32, []packet) {
	p.t.Helper()
	reply := p.exchange(prepareCommand(text))
	first := []byte(reply[0].payload)
	p.wantOK(first)
	reply[0].payload = string(first[5:])
	return wire.TargetID(first), reply
}

// value returns the only value of a query's last row.
func (p *peer) value(text string) string {
	p.t.Helper()
	reply := p.exchange(p.query(text))
	if len(reply) < 4 {
		p.t.Fatalf("%s: %q", text, reply)
	}
	return reply[len(reply)-2].payload[1:]
}

func (p *peer) wantOK(payload []byte) {
	p.t.Helper()
	if wire.Command(payload) != mysql.OK_HEADER {
		p.t.Fatalf("got %q, want OK", payload)
	}
}

// wantEnd reads to the end of the connection, which must come after the given error.
func (p *peer) wantEnd(code uint16, part string) {
	p.t.Helper()
	var last []byte
	payload, err := p.tryRead()
	for ; err == nil; payload, err = p.tryRead() {
		last = payload
	}
	if timeout, ok := err.(net.Error); ok && timeout.Timeout() {
		p.t.Error("the connection was left open")
	}
	wantError(p.t, wire.ParseError(last), code, part)
}
