package proxy

import (
	"bytes"

	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
)

const procedures = `
CREATE PROCEDURE two() BEGIN SELECT 1; SELECT name FROM customers; END;
CREATE PROCEDURE failing() BEGIN SELECT 1; SELECT nothing FROM customers; END;
CREATE PROCEDURE gives(OUT n INT) SET n = 7;`

// negotiations are the capabilities that change the shape of packets. A server's own are taken from each.
var negotiations = map[string]wire.Capabilities{
	"old":           0,
	"mysql shell":   wire.Capabilities(mysql.CLIENT_LONG_PASSWORD | mysql.CLIENT_DEPRECATE_EOF | mysql.CLIENT_QUERY_ATTRIBUTES | mysql.CLIENT_SESSION_TRACK),
	"mariadb shell": wire.Capabilities(mysql.CLIENT_SESSION_TRACK|mysql.CLIENT_OPTIONAL_RESULTSET_METADATA) | 0x1d<<32,
	"everything":    wire.Capabilities(mysql.CLIENT_DEPRECATE_EOF|mysql.CLIENT_OPTIONAL_RESULTSET_METADATA) | 0x1d<<32 | wire.TLS,
}

// executeWith runs a statement whose one parameter is a string, or long data if the value is empty.
func (p *peer) executeWith(id uint32, withType bool, value string) []byte {
	hasAttributes := p.capabilities.Has(wire.Capabilities(mysql.CLIENT_QUERY_ATTRIBUTES))
	payload := execute(id, 0)
	if hasAttributes {
		payload = append(payload, 1)
	}
	switch {
	case !withType:
		payload = append(payload, 0, 0)
	case hasAttributes:
		payload = append(payload, 0, 1, mysql.MYSQL_TYPE_STRING, 0, 0)
	default:
		payload = append(payload, 0, 1, mysql.MYSQL_TYPE_STRING, 0)
	}
	if value != "" {
		payload = append(payload, mysql.PutLengthEncodedString([]byte(value))...)
	}
	return payload
}

func fetch(id, rows uint32) []byte { return command(mysql.COM_STMT_FETCH, id, rows) }

func queries(texts ...string) func(*peer) []packet {
	return func(p *peer) (replies []packet) {
		var all [][]byte
		for _, text := range texts {
			replies, all = append(replies, p.exchange(p.query(text))...), append(all, p.query(text))
		}
		return append(replies, p.exchange(all...)...) // once more, without waiting for each reply
	}
}

// withStatement prepares a statement and sends each of the commands made for its id.
func withStatement(text string, commands func(p *peer, id uint32) [][]byte) func(*peer) []packet {
	return func(p *peer) []packet {
		id, replies := p.prepare(text)
		for _, payload := range commands(p, id) {
			replies = append(replies, p.exchange(payload)...)
		}
		return append(replies, p.exchange(command(mysql.COM_STMT_CLOSE, id))...)
	}
}

func twice(_ *peer, id uint32) [][]byte { return [][]byte{execute(id, 0), execute(id, 0)} }

func withCursor(_ *peer, id uint32) [][]byte {
	return [][]byte{execute(id, 1), fetch(id, 2), fetch(id, 2), execute(id, 1), command(mysql.COM_STMT_RESET, id), execute(id, 1), fetch(id, 9)}
}

var conversations = map[string]struct {
	talk func(*peer) []packet
	part string // of the reply, which shows that the server did what was meant
}{
	"queries": {queries("SELECT * FROM customers", "SELECT 1 LIMIT 0", "DO 0", "SELECT NULL, ''", "", "no such statement",
		"SELECT (SELECT c.id FROM customers c WHERE c.id < d.id) FROM customers d", "SELECT 1"+strings.Repeat(",1", 300)), "Łódź"},
	"warnings": {queries("SELECT name + 0 FROM customers; SHOW WARNINGS"), "Truncated"},
	"metadata": {queries("SHOW FULL TABLES", "SHOW FULL COLUMNS FROM customers", "SHOW CREATE TABLE customers", "SELECT @@version_comment",
		"SELECT column_name FROM information_schema.COLUMNS WHERE table_schema = DATABASE() ORDER BY 1"), "PRIMARY KEY"},
	"several results": {queries("SELECT 1; DO 0; SELECT 2", "SELECT 1; wrong; SELECT 2", "CALL two()", "CALL failing()", "CALL two(); CALL two()"), "Cyd"},
	"state":           {queries("SET NAMES latin1", "BEGIN", "SELECT city FROM customers", "COMMIT", "USE mysql"), "Malm\xf6"},
	"no metadata": {func(p *peer) []packet {
		if p.capabilities.Has(wire.Capabilities(mysql.CLIENT_OPTIONAL_RESULTSET_METADATA)) {
			p.exchange(p.query("SET resultset_metadata = NONE"))
		}
		return slices.Concat(queries("SELECT * FROM customers")(p), withStatement("SELECT * FROM customers", twice)(p))
	}, "Cyd"},
	"prepared":         {withStatement("SELECT * FROM customers", twice), "Cyd"},
	"prepared, no row": {withStatement("DO 0", twice), "\x00"},
	"prepared call":    {withStatement("CALL two()", twice), "Cyd"},
	"cursor":           {withStatement("SELECT * FROM customers", withCursor), "Cyd"},
	"out parameter": {withStatement("CALL gives(?)", func(p *peer, id uint32) [][]byte {
		return [][]byte{p.executeWith(id, true, "1")}
	}), "\x07\x00\x00\x00"},
	"parameters and long data": {withStatement("SELECT CONCAT('<', ?, '>')", func(p *peer, id uint32) [][]byte {
		part := command(mysql.COM_STMT_SEND_LONG_DATA, id, uint16(0), "\x03ASK x")
		return [][]byte{p.executeWith(id, true, "a"), p.executeWith(id, false, "b"), part, part, p.executeWith(id, true, "")}
	}), "<\x03ASK x\x03ASK x>"},
	"other commands": {func(p *peer) []packet {
		p.exchange(command(mysql.COM_STATISTICS)) // which differ each time
		return p.exchange(p.query("DO 0"), command(mysql.COM_PING), command(mysql.COM_FIELD_LIST, "customers\x00"), command(mysql.COM_FIELD_LIST, "none\x00"),
			command(mysql.COM_SET_OPTION, uint16(1)), p.query("DO 0; DO 0"), prepareCommand("wrong"), execute(99, 0), fetch(99, 1),
			command(0x7f), command(mysql.COM_INIT_DB, "none"), command(mysql.COM_INIT_DB, "mysql"), command(mysql.COM_RESET_CONNECTION))
	}, "city"},
}

func TestCommandsGetTheBytesOfADirectConnection(t *testing.T) {
	r := newRig(t, procedures)
	for negotiated, capabilities := range negotiations {
		for name, conversation := range conversations {
			t.Run(negotiated+"/"+name, func(t *testing.T) {
				direct, relayed := r.peerAt(r.backend.Addr, capabilities&^wire.TLS), r.peer(capabilities)
				defer direct.Close()
				defer relayed.Close()
				direct.t, relayed.t = t, t
				direct.watch = direct.wantFollowed
				want := conversation.talk(direct)
				equal(t, conversation.talk(relayed), want)
				wantPart(t, want, conversation.part)
			})
		}
	}
}

// wantFollowed checks that wire.Reply ends each reply where the server does. In the relay, an end that is seen too
// early shows only if the rest happens to come in a later read.
func (p *peer) wantFollowed(commands [][]byte, replies []packet) {
	for _, payload := range commands {
		reply := wire.NewReply(p.capabilities, wire.ShapeOf(payload))
		for ; !reply.Done() && len(replies) > 0; replies = replies[1:] {
			reply.Next([]byte(replies[0].payload))
		}
		equal(p.t, reply.Done(), true)
	}
	equal(p.t, len(replies), 0)
}

func wantPart(t *testing.T, packets []packet, part string) {
	t.Helper()
	if !slices.ContainsFunc(packets, func(p packet) bool { return strings.Contains(p.payload, part) }) {
		t.Errorf("no %q in %.200q", part, packets)
	}
}

func TestAnswersAreTheBackendsPacketsWithTwoNotes(t *testing.T) {
	r := newRig(t, "")
	for negotiated, capabilities := range negotiations {
		t.Run(negotiated, func(t *testing.T) {
			for _, talk := range []func(string) func(*peer) []packet{
				func(text string) func(*peer) []packet { return queries(text) },
				func(text string) func(*peer) []packet { return withStatement(text, twice) },
				func(text string) func(*peer) []packet { return withStatement(text, withCursor) },
			} {
				p := r.peer(capabilities)
				p.t = t
				p.exchange(p.query("SET autocommit = 0"))
				got := talk("ASK names, last first")(p)
				equal(t, r.script.last().Session.InTransaction, false)
				want := talk(answers["names, last first"])(p)
				equal(t, withoutEnds(got), withoutEnds(want))
				check(p.Close())
			}
			p := r.peer(capabilities)
			p.exchange(p.query("SET autocommit = 0"))
			reply := p.exchange(p.query("ASK how many customers"))
			end := wire.NewReply(p.capabilities, wire.Rows)
			end.Next([]byte(reply[len(reply)-1].payload))
			equal(t, []uint16{end.Warnings, end.Status & (mysql.SERVER_STATUS_AUTOCOMMIT | mysql.SERVER_STATUS_IN_TRANS)}, []uint16{2, 0})
		})
	}
}

// withoutEnds blanks the packets that hold the status and the number of warnings.
func withoutEnds(packets []packet) []packet {
	for i, p := range packets {
		if p.payload[0] == mysql.EOF_HEADER || len(p.payload) == 7 && p.payload[0] == mysql.OK_HEADER {
			packets[i].payload = "end"
		}
	}
	return packets
}

func TestQueryAttributesReachTheAnswer(t *testing.T) {
	r := newRig(t, "")
	p := r.peer(negotiations["mysql shell"])
	attributes := "\x01\x01\x00\x01\xfe\x00\x01k\x05ASK x"
	if r.backend.MariaDB {
		attributes = "" // it has none
	}
	wantPart(t, p.exchange(command(mysql.COM_QUERY, attributes, "ASK names, last first")), "Cyd")
	wantPart(t, p.exchange(command(mysql.COM_QUERY, attributes, "SELECT 'plain'")), "\x05plain")
}

func TestQuestionsKeepTheirPlaceInAPipeline(t *testing.T) {
	r := newRig(t, "")
	p := r.peer(0)
	var commands [][]byte
	var want []string
	for i := 1; i <= 200; i++ {
		count := []string{"ASK SELECT", "SELECT"}[i%3/2] + " CONCAT('#', COUNT(*)) AS n FROM visits"
		commands, want = append(commands, p.query("INSERT INTO visits VALUES (1)"), p.query(count)), append(want, fmt.Sprint("#", i))
	}
	var got []string
	for _, reply := range p.exchange(commands...) {
		if reply.seq == 4 {
			got = append(got, reply.payload[1:])
		}
	}
	equal(t, got, want)
}

// MariaDB's drivers send a prepare and its execution together.
func TestExecutionSentWithItsPrepare(t *testing.T) {
	r := newRig(t, "")
	p := r.peer(negotiations["mariadb shell"])
	p.prepare("INSERT INTO visits VALUES (1)")
	p.send(prepareCommand("ASK will it rain"), execute(wire.LastPrepared, 0))
	wantError(t, wire.ParseError(p.read()), 1644, "rain")
	p.seq = 1
	wantError(t, wire.ParseError(p.read()), 1243, "refused")
	equal(t, r.value("SELECT COUNT(*) FROM visits"), "0")
	wantPart(t, p.exchange(prepareCommand("SHOW ASK STATUS"), execute(wire.LastPrepared, 0)), "1.2.3")
	if r.backend.MariaDB {
		wantPart(t, p.exchange(prepareCommand("ASK names, last first"), execute(wire.LastPrepared, 0)), "Cyd")
		wantPart(t, p.exchange(prepareCommand("SELECT city FROM customers"), execute(wire.LastPrepared, 0)), "Leeds")
	}
}

func TestCommandsThatArriveByteByByte(t *testing.T) {
	r := newRig(t, "")
	p := r.peer(0)
	for _, b := range framed(p.query("SELECT 'plain'"), p.query("ASK names, last first")) {
		must(p.Write([]byte{b}))
		r.exec("DO 0") // time for the proxy to read it
	}
	reply := p.exchange()
	wantPart(t, reply, "\x05plain")
	wantPart(t, reply, "Cyd")
}

func TestLargePackets(t *testing.T) {
	r := newRig(t, "")
	// The first size fills a packet exactly, as a row and as a statement. The second row starts with an EOF's byte.
	for size, parameters := range map[int]string{wire.MaxPayload - 4: "", 17 << 20: "tls=skip-verify"} {
		c := r.connect("root", parameters)
		row := fmt.Sprintf("SELECT REPEAT('x', %d) AS x", size)
		text := c.get(row)
		equal(t, []bool{text == strings.Repeat("x", size), c.get("ASK "+row) == text}, []bool{true, true})
		text = text[len("\x03SELECT LENGTH('') n")-4:]
		c.want("SELECT LENGTH('"+text+"') n", fmt.Sprint(len(text)))
		c.want("ASK how many customers", "3")
	}
}

func TestSettingsBehindALongSelectAreNoticed(t *testing.T) {
	r := newRig(t, "")
	r.connect("root", "multiStatements=true").run("ASK SELECT 1",
		"SELECT LENGTH('"+strings.Repeat("x", wire.BufferSize)+"'); SET sql_mode = 'ANSI_QUOTES'", "ASK SELECT 1")
	equal(t, r.script.last().Session.SQLMode, "ANSI_QUOTES")
}

func TestLoadDataLocal(t *testing.T) {
	r := newRigOn(t, tunedServer(t), "CREATE TABLE `lines` (line TEXT);")
	p := r.peer(negotiations["mariadb shell"])
	for _, lines := range []int{600, 0} {
		p.send(p.query("LOAD DATA LOCAL INFILE '/only/the/client/has/this' INTO TABLE `lines`"))
		equal(t, string(p.read()), "\xfb/only/the/client/has/this")
		// Sequence numbers wrap, after which each of these looks just like a question.
		p.write(append(slices.Repeat([][]byte{p.query("ASK how many customers\n")}, lines), nil)...)
		reply := p.read()
		for bytes.HasPrefix(reply, []byte("\xff\xff\xff")) { // progress
			reply = p.read()
		}
		p.wantOK(reply)
		wantPart(t, p.exchange(p.query("ASK SELECT COUNT(*) FROM `lines` WHERE line LIKE '_ASK how many customers'")), "\x03600")
	}
}

func TestCollationIsTheCallers(t *testing.T) {
	r := newRig(t, "", sampling)
	collation := map[bool]string{false: "utf8mb4_0900_as_ci", true: "utf8mb4_uca1400_as_ci"}[r.backend.MariaDB]
	c := r.connect("root", "")
	c.run("SET NAMES utf8mb4 COLLATE " + collation)
	for _, prefix := range []string{"ASK ", ""} {
		c.want(prefix+"SELECT COLLATION('a'), 'e' = 'é', 'e' = 'E'", collation+"|0|1")
	}
}

func BenchmarkForwardedQuery(b *testing.B) {
	p := newRig(b, "").peer(0)
	roundTrip := p.pointSelect()
	b.ReportAllocs()
	for b.Loop() {
		roundTrip()
	}
}

func TestForwardingDoesNotAllocate(t *testing.T) {
	equal(t, testing.AllocsPerRun(500, newRig(t, "").peer(0).pointSelect()), 0)
}

// pointSelect returns a function that runs a query without allocating.
func (p *peer) pointSelect() func() {
	query := p.query("SELECT name FROM customers WHERE id = 2")
	size := 0
	for _, reply := range p.exchange(query) {
		size += wire.HeaderSize + len(reply.payload)
	}
	request, reply := framed(query), make([]byte, size)
	return func() {
		must(p.Write(request))
		must(io.ReadFull(p.Conn, reply))
	}
}
