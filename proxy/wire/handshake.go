package wire

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// Capabilities are MySQL's 32 flags, with MariaDB's extended ones above them.
type Capabilities uint64

// The capabilities that the relay acts on.
const (
	TLS         = Capabilities(mysql.CLIENT_SSL)
	Compression = Capabilities(mysql.CLIENT_COMPRESS | mysql.CLIENT_ZSTD_COMPRESSION_ALGORITHM)

	notMariaDB       = Capabilities(mysql.CLIENT_LONG_PASSWORD)
	withDatabase     = Capabilities(mysql.CLIENT_CONNECT_WITH_DB)
	protocol41       = Capabilities(mysql.CLIENT_PROTOCOL_41)
	secureConnection = Capabilities(mysql.CLIENT_SECURE_CONNECTION)
	pluginAuth       = Capabilities(mysql.CLIENT_PLUGIN_AUTH)
	connectAttrs     = Capabilities(mysql.CLIENT_CONNECT_ATTRS)
	longAuthData     = Capabilities(mysql.CLIENT_PLUGIN_AUTH_LENENC_CLIENT_DATA)
	deprecateEOF     = Capabilities(mysql.CLIENT_DEPRECATE_EOF)
	optionalMetadata = Capabilities(mysql.CLIENT_OPTIONAL_RESULTSET_METADATA)
	queryAttributes  = Capabilities(mysql.CLIENT_QUERY_ATTRIBUTES)

	extendedMetadata Capabilities = 0x08 << 32
	cachedMetadata   Capabilities = 0x10 << 32
)

// Has reports whether any of the flags is set.
func (c Capabilities) Has(flags Capabilities) bool { return c&flags != 0 }

// TLSRequestSize is the length of the fixed part of a login, which alone is a request for TLS.
const TLSRequestSize = 32

// Greeting is a server's first packet.
type Greeting struct {
	ConnectionID uint32
	Capabilities Capabilities
	MariaDB      bool
	Nonce        []byte

	payload []byte
	flagsAt int
}

// ParseGreeting decodes a greeting of protocol version 10.
func ParseGreeting(payload []byte) (Greeting, error) {
	d := decoder{rest: payload}
	protocol := d.fixed(1)
	version := d.terminated()
	g := Greeting{payload: payload, ConnectionID: uint32(d.fixed(4))}
	nonce := d.take(8)
	d.take(1)
	g.flagsAt = len(payload) - len(d.rest)
	g.Capabilities = Capabilities(d.fixed(2))
	d.take(3) // collation and status
	g.Capabilities |= Capabilities(d.fixed(2)) << 16
	d.take(7) // the nonce's length and filler
	if extended := d.fixed(4); !g.Capabilities.Has(notMariaDB) {
		g.Capabilities |= Capabilities(extended) << 32
	}
	g.Nonce = slices.Concat(nonce, d.take(12))
	g.MariaDB = bytes.Contains(version, []byte("MariaDB")) || !g.Capabilities.Has(notMariaDB)
	if protocol != 10 || !g.Capabilities.Has(protocol41) {
		return g, ErrMalformed
	}
	return g, d.err()
}

// Offering returns the greeting's payload with other capabilities.
func (g Greeting) Offering(c Capabilities) []byte {
	payload := bytes.Clone(g.payload)
	binary.LittleEndian.PutUint16(payload[g.flagsAt:], uint16(c))
	binary.LittleEndian.PutUint16(payload[g.flagsAt+5:], uint16(c>>16))
	return payload
}

// Login is a client's answer to the greeting.
type Login struct {
	Capabilities Capabilities
	payload      []byte
}

// IsTLSRequest reports whether a client's first packet asks for TLS.
func IsTLSRequest(payload []byte) bool {
	return len(payload) >= TLSRequestSize && Capabilities(binary.LittleEndian.Uint32(payload)).Has(TLS)
}

// ParseLogin checks the shape of a login, because a backend holds a malformed one against the proxy's host.
func ParseLogin(payload []byte, offered Capabilities) (Login, error) {
	d := decoder{rest: payload}
	c := Capabilities(d.fixed(4))
	d.take(24) // packet limit, collation and filler
	if extended := d.fixed(4); !c.Has(notMariaDB) {
		c |= Capabilities(extended) << 32
	}
	c &= offered
	d.terminated() // user
	switch {
	case c.Has(longAuthData):
		d.take(d.varying())
	case c.Has(secureConnection):
		d.take(d.fixed(1))
	default:
		d.bad = true
	}
	if c.Has(withDatabase) {
		d.terminated()
	}
	if c.Has(pluginAuth) {
		d.terminated()
	}
	if c.Has(connectAttrs) && len(d.rest) > 0 {
		d.take(d.varying())
	}
	if !c.Has(protocol41) {
		return Login{}, ErrMalformed
	}
	return Login{Capabilities: c, payload: payload}, d.err()
}

// BasicLogin returns the fixed part of a login with the fewest capabilities, for Passwordless to complete.
func BasicLogin() Login {
	const c = notMariaDB | protocol41 | secureConnection | pluginAuth
	payload := make([]byte, TLSRequestSize)
	binary.LittleEndian.PutUint32(payload, uint32(c))
	binary.LittleEndian.PutUint32(payload[4:], MaxPayload)
	payload[8] = 45 // utf8mb4_general_ci
	return Login{Capabilities: c, payload: payload}
}

// Passwordless returns a well-formed login for another user, with no password, database or attributes.
// It keeps the capabilities, because MySQL reads a login by those of the request for TLS that came before it.
func (l Login) Passwordless(user string) Login {
	l.payload = append(bytes.Clone(l.payload[:TLSRequestSize]), user+"\x00\x00"...)
	if l.Capabilities.Has(withDatabase) {
		l.payload = append(l.payload, 0)
	}
	if l.Capabilities.Has(pluginAuth) {
		l.payload = append(l.payload, mysql.AUTH_NATIVE_PASSWORD+"\x00"...)
	}
	if l.Capabilities.Has(connectAttrs) {
		l.payload = append(l.payload, 0)
	}
	return l
}

// Payload returns the login as the backend is to get it: without compression, and with or without TLS.
func (l Login) Payload(secure bool) []byte {
	payload := bytes.Clone(l.payload)
	c := Capabilities(binary.LittleEndian.Uint32(payload)) &^ (Compression | TLS)
	if secure {
		c |= TLS
	}
	binary.LittleEndian.PutUint32(payload, uint32(c))
	return payload
}

// ParseAuthSwitch decodes a server's request to go on with another plugin, or with a further factor.
func ParseAuthSwitch(payload []byte) (plugin string, nonce []byte, ok bool) {
	const nextFactor = 0x02
	d := decoder{rest: payload}
	if first := byte(d.fixed(1)); first != mysql.EOF_HEADER && first != nextFactor {
		return "", nil, false
	}
	plugin = string(d.terminated())
	return plugin, bytes.TrimSuffix(d.rest, []byte{0}), true
}
