package wire

import (
	"slices"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// ComStmtBulkExecute is MariaDB's command for running a prepared statement on many rows of parameters.
const ComStmtBulkExecute = 0xfa

// LastPrepared is the statement id by which MariaDB's clients run a statement before they know its id.
const LastPrepared = 1<<32 - 1

// Shape is the form of the reply that a command gets.
type Shape uint8

// The shapes of replies.
const (
	NoReply   Shape = iota
	Results         // OKs and result sets, for as long as each says that more follow
	Cursor          // Results, but a result set may stop after its columns
	Rows            // packets up to an EOF
	Statement       // a prepared statement's id, parameters and columns
	Text            // one packet of any content
	Stream          // replication or cloning, which take over the connection for good
)

// Command returns a payload's command. Servers read an empty payload as COM_SLEEP.
func Command(payload []byte) byte {
	if len(payload) == 0 {
		return mysql.COM_SLEEP
	}
	return payload[0]
}

// ShapeOf returns the shape of the reply to a command, of which the first six bytes are enough.
func ShapeOf(payload []byte) Shape {
	const comClone = 0x20
	switch Command(payload) {
	case mysql.COM_QUIT, mysql.COM_STMT_CLOSE, mysql.COM_STMT_SEND_LONG_DATA:
		return NoReply
	case mysql.COM_STMT_EXECUTE:
		// The server's flag is not proof alone: a cursor inside a procedure can leave it set.
		if len(payload) > 5 && payload[5]&1 != 0 {
			return Cursor
		}
	case mysql.COM_FIELD_LIST, mysql.COM_STMT_FETCH:
		return Rows
	case mysql.COM_STMT_PREPARE:
		return Statement
	case mysql.COM_STATISTICS:
		return Text
	case mysql.COM_BINLOG_DUMP, mysql.COM_BINLOG_DUMP_GTID, comClone:
		return Stream
	}
	return Results
}

// TargetID returns the statement or connection that a command names, or 0 if it is cut short.
func TargetID(payload []byte) uint32 {
	d := decoder{rest: payload}
	d.take(1)
	return uint32(d.fixed(4))
}

// Query returns a COM_QUERY without attributes.
func (c Capabilities) Query(text string) []byte {
	if c.Has(queryAttributes) {
		return slices.Concat([]byte{mysql.COM_QUERY, 0, 1}, []byte(text))
	}
	return slices.Concat([]byte{mysql.COM_QUERY}, []byte(text))
}

// QueryText returns the statement in a COM_QUERY or COM_STMT_PREPARE, or nil if its attributes are malformed.
func (c Capabilities) QueryText(payload []byte) []byte {
	d := decoder{rest: payload}
	if byte(d.fixed(1)) != mysql.COM_QUERY || !c.Has(queryAttributes) {
		return d.rest
	}
	count := d.varying()
	d.varying() // the number of sets, always 1
	if count == 0 {
		return d.rest
	}
	if count > uint64(len(d.rest)) {
		return nil
	}
	nulls := d.take((count + 7) / 8)
	d.take(1) // types follow, always
	types := d
	for range count {
		d.take(2)
		d.take(d.varying()) // name
	}
	for i := uint64(0); i < count && !d.bad; i++ {
		kind := byte(types.fixed(2))
		types.take(types.varying())
		if nulls[i/8]&(1<<(i%8)) == 0 {
			d.skipValue(kind)
		}
	}
	return d.rest
}

// skipValue passes a value of the binary protocol.
func (d *decoder) skipValue(kind byte) {
	switch kind {
	case mysql.MYSQL_TYPE_NULL:
	case mysql.MYSQL_TYPE_TINY:
		d.take(1)
	case mysql.MYSQL_TYPE_SHORT, mysql.MYSQL_TYPE_YEAR:
		d.take(2)
	case mysql.MYSQL_TYPE_LONG, mysql.MYSQL_TYPE_INT24, mysql.MYSQL_TYPE_FLOAT:
		d.take(4)
	case mysql.MYSQL_TYPE_LONGLONG, mysql.MYSQL_TYPE_DOUBLE:
		d.take(8)
	default:
		d.take(d.varying())
	}
}
