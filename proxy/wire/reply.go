package wire

import (
	"encoding/binary"
	"math"

	"github.com/go-mysql-org/go-mysql/mysql"
)

// headSize is how much of a payload tells its part in a reply: an OK has its warning count within 23 bytes.
const headSize = 24

type phase uint8

const (
	done phase = iota
	atResult
	atStatement
	atText
	inDefinitions // of a prepared statement, with their EOFs
	inColumns
	atColumnsEOF
	inRows
)

// Reply follows one reply from a server to its end, without keeping any of it. The zero value is done.
type Reply struct {
	// AddWarnings and ClearStatus are applied in place to each OK and EOF.
	AddWarnings, ClearStatus uint16
	// HoldError makes Scan stop in front of an error packet, for the caller to read.
	HoldError bool

	// Status and Warnings are those of the latest OK or EOF, if HasStatus. Warnings is the server's own count.
	Status, Warnings uint16
	HasStatus        bool
	// Failed is set by an error packet, which ends the reply.
	Failed bool
	// WantsFile is set when the server asks for a local file. The caller clears it.
	WantsFile bool
	// StatementID and Parameters describe a prepared statement.
	StatementID uint32
	Parameters  int
	// Seq is the sequence number of the next packet.
	Seq byte

	capabilities Capabilities
	cursor       bool
	phase        phase
	packets      int  // left in inDefinitions and inColumns
	bytes        int  // left of the packet being scanned
	continued    bool // the next packet is more of the same payload
}

// NewReply expects a reply of the given shape.
func NewReply(capabilities Capabilities, shape Shape) Reply {
	first := [...]phase{Results: atResult, Cursor: atResult, Rows: inRows, Statement: atStatement, Text: atText, Stream: done}
	return Reply{capabilities: capabilities, cursor: shape == Cursor, phase: first[shape], Seq: 1}
}

// Done reports whether the whole reply has been seen.
func (r *Reply) Done() bool { return r.phase == done && r.BetweenPackets() }

// BetweenPackets reports whether what has been seen ends with a whole payload.
func (r *Reply) BetweenPackets() bool { return r.bytes == 0 && !r.continued }

// Scan returns how many bytes at the start of data it has taken as part of the reply. It stops at the reply's end,
// and in front of a packet of which too little has arrived; those bytes must be offered again.
func (r *Reply) Scan(data []byte) int {
	at := 0
	for {
		if left := len(data) - at; r.bytes > left {
			r.bytes -= left
			return len(data)
		}
		at += r.bytes
		r.bytes = 0
		if r.Done() || len(data)-at < HeaderSize {
			return at
		}
		size, seq := Header(data[at:])
		if payload := data[at+HeaderSize:]; !r.continued {
			if len(payload) < min(size, headSize) {
				return at
			}
			isPlainRow := r.phase == inRows && size > 0 && payload[0] < mysql.EOF_HEADER
			if !isPlainRow {
				r.step(payload[:min(size, headSize)], size)
				if r.Failed && r.HoldError {
					r.Seq = seq
					return at
				}
			}
		}
		r.bytes, r.continued, r.Seq = HeaderSize+size, size == MaxPayload, seq+1
	}
}

// Next takes the next whole payload, in place of Scan, and reports whether it is a row.
func (r *Reply) Next(payload []byte) (isRow bool) { return r.step(payload, len(payload)) }

func (r *Reply) step(head []byte, size int) (isRow bool) {
	first := Command(head)
	if first == mysql.ERR_HEADER {
		if isProgress := len(head) >= 3 && head[1] == 0xff && head[2] == 0xff; !isProgress {
			r.Failed, r.phase = true, done
		}
		return false
	}
	switch r.phase {
	case atResult:
		r.beginResult(head)
	case atStatement:
		r.beginStatement(head)
	case atText:
		r.phase = done
	case inDefinitions:
		if first == mysql.EOF_HEADER {
			r.readStatus(head)
		}
		if r.packets--; r.packets == 0 {
			r.phase = done
		}
	case inColumns:
		if r.packets--; r.packets == 0 {
			r.endColumns()
		}
	case atColumnsEOF:
		r.readStatus(head)
		r.phase = inRows
		if r.cursor && r.Status&mysql.SERVER_STATUS_CURSOR_EXISTS != 0 {
			r.phase = done
		}
	case inRows:
		// A row starts with 0xFE only when its first value fills the packet.
		if first != mysql.EOF_HEADER || size >= MaxPayload {
			return true
		}
		r.endResult(head)
	}
	return false
}

func (r *Reply) beginResult(head []byte) {
	switch Command(head) {
	case mysql.OK_HEADER, mysql.EOF_HEADER:
		r.endResult(head)
	case mysql.LocalInFile_HEADER:
		r.WantsFile = true
	default:
		d := decoder{rest: head}
		r.packets, r.phase = int(d.varying()), inColumns
		if r.capabilities.Has(cachedMetadata|optionalMetadata) && len(d.rest) > 0 && d.rest[0] == 0 {
			r.endColumns()
		}
	}
}

func (r *Reply) endColumns() {
	r.phase = atColumnsEOF
	if r.capabilities.Has(deprecateEOF) {
		r.phase = inRows
	}
}

func (r *Reply) endResult(head []byte) {
	// An OK follows a procedure's OUT parameters, of which MySQL tells only in the EOF after their columns.
	endsParameters := r.phase == inRows && r.Status&mysql.SERVER_PS_OUT_PARAMS != 0
	r.readStatus(head)
	r.phase = done
	if endsParameters || r.Status&mysql.SERVER_MORE_RESULTS_EXISTS != 0 {
		r.phase = atResult
	}
}

func (r *Reply) beginStatement(head []byte) {
	d := decoder{rest: head}
	d.take(1)
	r.StatementID = uint32(d.fixed(4))
	columns := int(d.fixed(2))
	r.Parameters = int(d.fixed(2))
	d.take(3) // filler and warnings
	omitted := r.capabilities.Has(optionalMetadata) && len(d.rest) > 0 && d.rest[0] == 0
	for _, count := range [...]int{r.Parameters, columns} {
		if !omitted {
			r.packets += count
		}
		if count > 0 && !r.capabilities.Has(deprecateEOF) {
			r.packets++
		}
	}
	r.phase = inDefinitions
	if r.packets == 0 {
		r.phase = done
	}
}

// readStatus reads and amends an OK or an EOF, which hold the same two fields in opposite orders.
func (r *Reply) readStatus(head []byte) {
	d := decoder{rest: head}
	var status, warnings []byte
	if byte(d.fixed(1)) == mysql.EOF_HEADER && !r.capabilities.Has(deprecateEOF) {
		warnings, status = d.take(2), d.take(2)
	} else {
		d.varying() // affected rows
		d.varying() // insert id
		status, warnings = d.take(2), d.take(2)
	}
	if d.bad {
		r.Status &^= mysql.SERVER_MORE_RESULTS_EXISTS
		return
	}
	r.Status = binary.LittleEndian.Uint16(status) &^ r.ClearStatus
	r.Warnings, r.HasStatus = binary.LittleEndian.Uint16(warnings), true
	binary.LittleEndian.PutUint16(status, r.Status)
	binary.LittleEndian.PutUint16(warnings, uint16(min(int(r.Warnings)+int(r.AddWarnings), math.MaxUint16)))
}
