package wire

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

const (
	ok       = "\x00\x00\x00\x02\x00\x00\x00"
	okMore   = "\x00\x00\x00\x0a\x00\x00\x00"
	eof      = "\xfe\x00\x00\x02\x00"
	eofMore  = "\xfe\x00\x00\x0a\x00"
	eofOpen  = "\xfe\x00\x00\x42\x00" // a cursor exists
	okAsEOF  = "\xfe\x00\x00\x02\x00\x00\x00"
	failure  = "\xff\x7a\x04#42S02no such table"
	progress = "\xff\xff\xff\x01\x01\x02\x10\x27\x00\x04copy"
	column   = "\x03def\x00\x00\x00\x01a\x00\x0c\x3f\x00\x01\x00\x00\x00\x08\x81\x00\x00\x00\x00"
	row      = "\x011"
	// Statement 7, with a column and two parameters.
	prepared = "\x00\x07\x00\x00\x00\x01\x00\x02\x00\x00\x00\x00"
)

var replies = map[string]struct {
	capabilities Capabilities
	shape        Shape
	payloads     []string
}{
	"OK":                      {0, Results, []string{ok}},
	"an OK with long numbers": {0, Results, []string{"\x00\xfe12345678\xfe12345678\x0a\x00\x00\x00info", ok}},
	"EOF for OK":              {0, Results, []string{eof}},
	"error":                   {0, Results, []string{failure}},
	"rows":                    {0, Results, []string{"\x01", column, eof, row, "\x00", "\xfb", eof}},
	"rows without EOF":        {deprecateEOF, Results, []string{"\x01", column, row, "\x00", okAsEOF}},
	"an error among rows":     {0, Results, []string{"\x01", column, eof, row, failure}},
	"several results":         {0, Results, []string{okMore, "\x01", column, eofMore, row, eofMore, ok}},
	"progress":                {0, Results, []string{progress, "\x01", column, eof, progress, row, eof}},
	"a file":                  {0, Results, []string{"\xfbname", ok}},
	"metadata follows":        {cachedMetadata, Results, []string{"\x01\x01", column, eof, row, eof}},
	"metadata skipped":        {cachedMetadata, Results, []string{"\x01\x00", eof, row, eof}},
	"no metadata, no EOF":     {optionalMetadata | deprecateEOF, Results, []string{"\x01\x00", row, okAsEOF}},
	"a cursor":                {0, Cursor, []string{"\x01", column, eofOpen}},
	"a cursor refused":        {0, Cursor, []string{"\x01", column, eof, row, eof}},
	"a procedure's cursor":    {0, Results, []string{"\x01", column, eofOpen, row, eof}},
	"MySQL's OUT parameters":  {0, Results, []string{"\x01", column, "\xfe\x00\x00\x0a\x10", "\x00\x00a", eof, ok}},
	"a fetch":                 {0, Rows, []string{"\x00\x00a", eofOpen}},
	"a statement":             {0, Statement, []string{prepared, column, column, eof, column, eof}},
	"a statement without EOF": {deprecateEOF, Statement, []string{prepared, column, column, column}},
	"a bare statement":        {0, Statement, []string{"\x00\x07\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"}},
	"statistics":              {0, Text, []string{"Uptime: 1"}},
}

func frameAll(payloads ...string) []byte {
	var all [][]byte
	for _, payload := range payloads {
		all = append(all, []byte(payload))
	}
	data, _ := Frame(1, all...)
	return data
}

// scanInSteps offers the data as a relay would if it arrived step bytes at a time, and returns how much was taken.
func scanInSteps(r *Reply, data []byte, step int) (taken int) {
	for arrived := 0; arrived < len(data) && !r.Done(); {
		arrived = min(arrived+step, len(data))
		taken += r.Scan(data[taken:arrived])
	}
	return taken
}

func TestScanStopsAtTheEndOfAReply(t *testing.T) {
	for name, test := range replies {
		data := frameAll(test.payloads...)
		for step := 1; step < len(data)+8; step++ {
			r := NewReply(test.capabilities, test.shape)
			taken := scanInSteps(&r, slices.Concat(data, frameAll(ok)), step)
			if taken != len(data) || !r.Done() || int(r.Seq) != len(test.payloads)+1 || r.Failed != slices.Contains(test.payloads, failure) {
				t.Fatalf("%s in steps of %d: took %d of %d, %+v", name, step, taken, len(data), r)
			}
		}
	}
}

func TestLongRowsAreNotTakenForAnEnd(t *testing.T) {
	full := "\xfe" + strings.Repeat("x", MaxPayload-1)
	for _, long := range []string{full, full + eof, full + failure} {
		data := frameAll("\x01", column, long, okAsEOF)
		r := NewReply(deprecateEOF, Results)
		if taken := scanInSteps(&r, data, BufferSize); taken != len(data) || !r.Done() || r.Failed {
			t.Errorf("took %d of %d, %+v", taken, len(data), r)
		}
	}
}

func TestScanAmendsEndsAndHoldsAnErrorBack(t *testing.T) {
	r := NewReply(0, Results)
	r.AddWarnings, r.ClearStatus, r.HoldError = 2, 2, true
	data := frameAll("\x00\x00\x00\x0a\x00\x01\x00", "\x01", column, eofMore, "\xfe\xff\xff\x0a\x00", failure)
	want := frameAll("\x00\x00\x00\x08\x00\x03\x00", "\x01", column, "\xfe\x02\x00\x08\x00", "\xfe\xff\xff\x08\x00")
	if got := data[:r.Scan(data)]; !bytes.Equal(got, want) || !r.Failed || r.Seq != 6 {
		t.Errorf("\n got %q\nwant %q\n%+v", got, want, r)
	}
}

// However a stream is cut up, Scan comes to the same place, and changes nothing unasked.
func FuzzScan(f *testing.F) {
	for _, test := range replies {
		f.Add(frameAll(test.payloads...), uint64(test.capabilities), uint8(test.shape), uint8(3))
	}
	f.Fuzz(func(t *testing.T, data []byte, capabilities uint64, shape, step uint8) {
		whole := NewReply(Capabilities(capabilities), Shape(shape)%(Stream+1))
		inSteps, scanned := whole, bytes.Clone(data)
		if whole.Scan(scanned) != scanInSteps(&inSteps, scanned, int(step)+1) || whole != inSteps || !bytes.Equal(scanned, data) {
			t.Errorf("whole %+v\nin steps %+v\n%q", whole, inSteps, scanned)
		}
	})
}

func BenchmarkScanThousandRows(b *testing.B) {
	rows := slices.Repeat([]string{"\xbe" + strings.Repeat("x", 190)}, 1000)
	data := frameAll(slices.Concat([]string{"\x01", column}, rows, []string{okAsEOF})...)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if r := NewReply(deprecateEOF, Results); r.Scan(data) != len(data) {
			b.Fatal("stopped early")
		}
	}
}
