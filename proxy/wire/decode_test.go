package wire

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"askproxy/schema"
)

const (
	mysqlGreeting = "\x0a8.4.2\x00\x09\x00\x00\x0012345678\x00\xff\xff\xff\x02\x00\xff\xdf\x15" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00abcdefghijkl\x00caching_sha2_password\x00"
	mariaDBGreeting = "\x0a5.5.5-10.11.19-MariaDB\x00\x09\x00\x00\x0012345678\x00\xfe\xf7\x2d\x02\x00\xff\x81\x15" +
		"\x00\x00\x00\x00\x00\x00\x1d\x00\x00\x00abcdefghijkl\x00mysql_native_password\x00"
	// With a database, attributes, compression and TLS.
	fullLogin = "\x29\x8a\x38\x00\x00\x00\x00\x01\x2d" + "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
		"ann\x00\x06secretshop\x00plugin\x00\x04\x01k\x01v"
	everything = ^Capabilities(0)
)

func TestGreeting(t *testing.T) {
	for payload, isMariaDB := range map[string]bool{mysqlGreeting: false, mariaDBGreeting: true} {
		g, err := ParseGreeting([]byte(payload))
		if err != nil || g.MariaDB != isMariaDB || g.ConnectionID != 9 || string(g.Nonce) != "12345678abcdefghijkl" ||
			g.Capabilities.Has(cachedMetadata) != isMariaDB {
			t.Errorf("%+v, %v", g, err)
		}
		offered := g.Capabilities&^Compression | TLS
		if again, _ := ParseGreeting(g.Offering(offered)); again.Capabilities != offered {
			t.Errorf("offered %x, want %x", again.Capabilities, offered)
		}
	}
	for _, payload := range []string{"", "SSH-2.0-OpenSSH_9.2", "\x09" + mysqlGreeting[1:], mysqlGreeting[:40]} {
		if _, err := ParseGreeting([]byte(payload)); err == nil {
			t.Errorf("accepted %q", payload)
		}
	}
}

func TestLogin(t *testing.T) {
	login, err := ParseLogin([]byte(fullLogin), everything)
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		string(login.Payload(true)):                    "\x09\x8a" + fullLogin[2:],
		string(login.Payload(false)):                   "\x09\x82" + fullLogin[2:],
		string(login.Passwordless("x").Payload(false)): "\x09\x82" + fullLogin[2:32] + "x\x00\x00\x00mysql_native_password\x00\x00",
	} {
		if got != want {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
	for _, payload := range []string{"", fullLogin[:32], fullLogin[:40], fullLogin[:len(fullLogin)-1], "\x29\x88" + fullLogin[2:]} {
		if _, err := ParseLogin([]byte(payload), everything); err == nil {
			t.Errorf("accepted %q", payload)
		}
	}
}

var queriesWithAttributes = map[string]string{
	"\x03\x00\x01DO 0": "DO 0",
	"\x16DO 0":         "DO 0",
	"\x03\x01\x01\x00\x01\xfe\x00\x01k\x01vDO 0":                                    "DO 0",
	"\x03\x03\x01\x02\x01\x08\x00\x01a\xfe\x00\x01b\x0c\x00\x00" + "12345678\x00DO": "DO", // a number, a NULL and a date
	"\x03\x01\x01\x00\x01\xfe\x00\x01k\x09vDO 0":                                    "",
	"\x03\xfe\xff\xff\xff\xff\xff\xff\xff\xff\x01DO 0":                              "",
}

func TestQueryText(t *testing.T) {
	for payload, want := range queriesWithAttributes {
		if got := queryAttributes.QueryText([]byte(payload)); string(got) != want {
			t.Errorf("%q: got %q, want %q", payload, got, want)
		}
	}
}

func TestOwnResultsReadBack(t *testing.T) {
	table := Table{
		Columns: []Column{{"s", String}, {"i", Integer}, {"d", Double}},
		Rows:    [][]any{{strings.Repeat("é", 200), -1, 0.25}, {nil, 0, nil}},
	}
	for _, c := range []Capabilities{0, deprecateEOF, cachedMetadata | extendedMetadata, optionalMetadata | deprecateEOF} {
		encoder := Encoder{Capabilities: c, Status: 2, Encode: strings.ToUpper}
		var rows [][]string
		r := NewReply(c, Results)
		for _, payload := range encoder.Table(table) {
			if r.Next(payload) {
				row, _ := ParseRow(payload)
				rows = append(rows, row)
			}
		}
		if want := [][]string{{strings.Repeat("É", 200), "-1", "0.25"}, {"", "0", ""}}; !r.Done() || r.Status != 2 || !reflect.DeepEqual(rows, want) {
			t.Errorf("%x: %q, %+v", c, rows, r)
		}
		data, _ := Frame(1, encoder.Statement(7, table.Columns)...)
		if r = NewReply(c, Statement); r.Scan(data) != len(data) || !r.Done() || r.StatementID != 7 {
			t.Errorf("%x: %+v", c, r)
		}
	}
}

func TestErrorsReadBack(t *testing.T) {
	for _, want := range []schema.Error{{Code: 1644, State: "45000", Message: "#no"}, {Code: 1040, Message: "Too many"}} {
		if got := ParseError(ErrorPayload(&want)); *got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// No decoder panics, and what the proxy makes from a packet that it has accepted is itself acceptable.
func FuzzDecoders(f *testing.F) {
	for _, seed := range []string{"", mysqlGreeting, mariaDBGreeting, fullLogin, failure, prepared, "\xfeplugin\x00nonce\x00"} {
		f.Add([]byte(seed))
	}
	for seed := range queriesWithAttributes {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		if g, err := ParseGreeting(payload); err == nil && !bytes.Equal(g.Offering(g.Capabilities), payload) {
			t.Errorf("the greeting became %q", g.Offering(g.Capabilities))
		}
		if login, err := ParseLogin(payload, everything); err == nil {
			for _, made := range [][]byte{login.Payload(false), login.Passwordless("x").Payload(false)} {
				if again, err := ParseLogin(made, everything); err != nil || again.Capabilities.Has(TLS|Compression) {
					t.Errorf("the login became %q: %v", made, err)
				}
			}
		}
		if text := queryAttributes.QueryText(slices.Concat([]byte{3}, payload)); !bytes.HasSuffix(payload, text) {
			t.Errorf("found the text %q", text)
		}
		_, _ = ParseRow(payload)
		_, _, _ = ParseAuthSwitch(payload)
		_, _, _, _ = ParseError(payload), ShapeOf(payload), TargetID(payload), IsTLSRequest(payload)
	})
}
