package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/schema"
)

// Type is the type of a Column, and says what its values are in Go.
type Type byte

// The types of the proxy's own columns.
const (
	String  = Type(mysql.MYSQL_TYPE_VAR_STRING) // string
	Integer = Type(mysql.MYSQL_TYPE_LONGLONG)   // int
	Int32   = Type(mysql.MYSQL_TYPE_LONG)       // int32
	Double  = Type(mysql.MYSQL_TYPE_DOUBLE)     // float64
)

// Column is a column of a Table.
type Column struct {
	Name string
	Type Type
}

// Table is a result set of the proxy's own. A nil value is NULL.
type Table struct {
	Columns []Column
	Rows    [][]any
}

// Encoder makes the payloads of replies for one client.
type Encoder struct {
	Capabilities Capabilities
	Status       uint16
	// Collation and Encode give the character set that the client expects, and convert UTF-8 to it.
	Collation uint16
	Encode    func(string) string
	// Binary chooses the rows of prepared statements.
	Binary bool
}

// OK returns an OK with no rows affected.
func (e Encoder) OK() []byte {
	return []byte{mysql.OK_HEADER, 0, 0, byte(e.Status), byte(e.Status >> 8), 0, 0}
}

// Table returns a whole result set.
func (e Encoder) Table(t Table) [][]byte {
	count := mysql.AppendLengthEncodedInteger(nil, uint64(len(t.Columns)))
	if e.Capabilities.Has(cachedMetadata | optionalMetadata) {
		count = append(count, 1)
	}
	payloads := e.appendColumns([][]byte{count}, t.Columns)
	for _, row := range t.Rows {
		payloads = append(payloads, e.row(row))
	}
	return append(payloads, e.eof())
}

// Statement returns the reply to the prepare of a statement without parameters.
func (e Encoder) Statement(id uint32, columns []Column) [][]byte {
	first := binary.LittleEndian.AppendUint32([]byte{mysql.OK_HEADER}, id)
	first = binary.LittleEndian.AppendUint16(first, uint16(len(columns)))
	first = append(first, 0, 0, 0, 0, 0) // parameters, filler, warnings
	if e.Capabilities.Has(optionalMetadata) {
		first = append(first, 1)
	}
	return e.appendColumns([][]byte{first}, columns)
}

func (e Encoder) eof() []byte {
	if e.Capabilities.Has(deprecateEOF) {
		return append([]byte{mysql.EOF_HEADER}, e.OK()[1:]...)
	}
	return []byte{mysql.EOF_HEADER, 0, 0, byte(e.Status), byte(e.Status >> 8)}
}

func (e Encoder) appendColumns(payloads [][]byte, columns []Column) [][]byte {
	const binaryCollation, anyDecimals = 63, 31
	for _, column := range columns {
		var p []byte
		for _, name := range []string{"def", "", "", "", column.Name, ""} {
			p = appendString(p, e.Encode(name))
		}
		if e.Capabilities.Has(extendedMetadata) {
			p = append(p, 0)
		}
		collation, length, decimals := uint16(binaryCollation), uint32(22), byte(0)
		switch column.Type {
		case String:
			collation, length = e.Collation, math.MaxUint16
		case Double:
			decimals = anyDecimals
		}
		p = binary.LittleEndian.AppendUint16(append(p, 12), collation)
		p = binary.LittleEndian.AppendUint32(p, length)
		payloads = append(payloads, append(p, byte(column.Type), 0, 0, decimals, 0, 0))
	}
	if len(columns) > 0 && !e.Capabilities.Has(deprecateEOF) {
		payloads = append(payloads, e.eof())
	}
	return payloads
}

func (e Encoder) row(values []any) []byte {
	if e.Binary {
		return e.binaryRow(values)
	}
	var p []byte
	for _, value := range values {
		switch value := value.(type) {
		case nil:
			p = append(p, 0xfb)
		case float64:
			p = appendString(p, e.Encode(strconv.FormatFloat(value, 'f', -1, 64)))
		default:
			p = appendString(p, e.Encode(fmt.Sprint(value)))
		}
	}
	return p
}

func (e Encoder) binaryRow(values []any) []byte {
	const firstNullBit = 8 + 2 // after the header and two reserved bits
	p := make([]byte, (firstNullBit+len(values)+7)/8)
	for i, value := range values {
		switch value := value.(type) {
		case nil:
			p[(firstNullBit+i)/8] |= 1 << ((firstNullBit + i) % 8)
		case int:
			p = binary.LittleEndian.AppendUint64(p, uint64(value))
		case int32:
			p = binary.LittleEndian.AppendUint32(p, uint32(value))
		case float64:
			p = binary.LittleEndian.AppendUint64(p, math.Float64bits(value))
		case string:
			p = appendString(p, e.Encode(value))
		}
	}
	return p
}

func appendString(p []byte, s string) []byte {
	return append(mysql.AppendLengthEncodedInteger(p, uint64(len(s))), s...)
}

// ParseRow decodes a row of the text protocol. NULL is the empty string.
func ParseRow(payload []byte) ([]string, error) {
	var row []string
	d := decoder{rest: payload}
	for len(d.rest) > 0 {
		row = append(row, string(d.take(d.varying())))
	}
	return row, d.err()
}

// ErrorPayload returns an error packet. One that takes the place of the greeting must have no State.
func ErrorPayload(e *schema.Error) []byte {
	p := binary.LittleEndian.AppendUint16([]byte{mysql.ERR_HEADER}, e.Code)
	if e.State != "" {
		p = append(append(p, '#'), e.State...)
	}
	return append(p, e.Message...)
}

// ParseError decodes an error packet.
func ParseError(payload []byte) *schema.Error {
	d := decoder{rest: payload}
	d.take(1)
	e := &schema.Error{Code: uint16(d.fixed(2))}
	if len(d.rest) >= 6 && d.rest[0] == '#' {
		e.State = string(d.take(6)[1:])
	}
	e.Message = string(d.rest)
	return e
}
