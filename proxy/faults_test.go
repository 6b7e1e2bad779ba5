package proxy

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/proxy/wire"
)

// manyRows is 50 MB, more than the sockets on its way can hold.
const manyRows = "SELECT REPEAT('x', 1000) AS x FROM thousand a, thousand b WHERE a.n < 50"

func TestBackendDiesOrStalls(t *testing.T) {
	forbidLeaks(t)
	const names = "SELECT name FROM customers ORDER"
	// The stalls are waited for together.
	var all sync.WaitGroup
	defer all.Wait()
	for name, test := range map[string]struct {
		fault
		query string // empty if the login fails
		code  uint16
		part  string
	}{
		"dies before its greeting":    {fault{}, "", 1429, "--backend"},
		"dies in its greeting":        {fault{after: 9}, "", 1429, "--backend"},
		"stalls in its greeting":      {fault{after: 9, stalls: true}, "", 1429, "timeout"},
		"dies before its verdict":     {fault{trigger: "root"}, "", 1158, "during the login"},
		"stalls before its verdict":   {fault{trigger: "root", stalls: true}, "", 1158, "during the login"},
		"dies before a result":        {fault{trigger: names}, answers["names, last first"], 1158, "lost its connection"},
		"dies in a result":            {fault{trigger: names, after: 5}, answers["names, last first"], 1158, "lost its connection"},
		"dies in a header":            {fault{trigger: names, after: 7}, answers["names, last first"], 1158, "lost its connection"},
		"dies telling of the session": {fault{trigger: "CURRENT_USER", after: 9}, "ASK names, last first", 1158, "lost its connection"},
		"dies in a dry run":           {fault{trigger: "\x16" + names, after: 9}, "ASK names, last first", 1158, "lost its connection"},
		"stalls in a dry run":         {fault{trigger: "\x16" + names, after: 9, stalls: true}, "ASK names, last first", 3024, "closed the connection"},
		"dies in an answer":           {fault{trigger: "\x03" + names, after: 5}, "ASK names, last first", 1158, "lost its connection"},
		"stalls in an answer":         {fault{trigger: "\x03" + names, after: 5, stalls: true}, "ASK names, last first", 3024, "closed the connection"},
		"dies as settings go back":    {fault{trigger: "read_only=0"}, "ASK names, last first", 1158, "lost its connection"},
	} {
		all.Go(func() {
			t.Run(name, func(t *testing.T) {
				r := newRig(t, "", test.option, func(_ *rig, config *Config) {
					if test.stalls {
						config.LoginTimeout, config.Timeout = 3*time.Second, 2*time.Second
					}
				})
				if test.query == "" {
					_, err := r.tryConnect("root", "")
					wantError(t, err, test.code, test.part)
				} else {
					p := r.peer(0)
					p.send(p.query(test.query), p.query("DO 0"))
					p.wantEnd(test.code, test.part)
				}
				r.awaitNoClients()
			})
		})
	}
}

func TestNoErrorFollowsPartOfARow(t *testing.T) {
	forbidLeaks(t)
	const row = "SELECT REPEAT('x', 5000) AS x"
	r := newRig(t, "", fault{trigger: "\x03" + row, after: 2000}.option)
	for _, query := range []string{row, "ASK " + row} {
		p := r.peer(0)
		p.send(p.query(query))
		equal(t, len(must(io.ReadAll(p))), 2000)
	}
	r.awaitNoClients()
}

func TestBackendEndsAnIdleConnection(t *testing.T) {
	forbidLeaks(t)
	r := newRig(t, "")
	idle := r.peer(0)
	r.exec(fmt.Sprint("KILL ", idle.greeting.ConnectionID))
	must(io.ReadAll(idle))
	r.awaitNoClients()
}

func TestUnreachableBackend(t *testing.T) {
	forbidLeaks(t)
	gone := must(net.Listen("tcp", "127.0.0.1:0"))
	r := newRig(t, "", func(_ *rig, config *Config) { config.Backend = gone.Addr().String() })
	check(gone.Close())
	_, err := r.tryConnect("root", "")
	wantError(t, err, 1429, gone.Addr().String()+" (--backend)")
	wantError(t, r.Ready(t.Context()), 1429, "refused")
}

func TestClientVanishes(t *testing.T) {
	forbidLeaks(t)
	th := newThinker()
	r := newRig(t, thousand(), th.option, fault{trigger: "stall", stalls: true}.option,
		func(_ *rig, config *Config) { config.Timeout = time.Hour })
	r.exec("CREATE TABLE stall (n INT)")
	const isConnected = "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id = ?"
	for name, begin := range map[string]func(p *peer){
		"in a transaction": func(p *peer) { p.exchange(p.query("BEGIN"), p.query("INSERT INTO visits VALUES (1)")) },
		"in a header":      func(p *peer) { must(p.Write([]byte{9, 0})) },
		"in a statement":   func(p *peer) { must(p.Write(framed(p.query("DO '" + strings.Repeat("x", 1<<20)))[:1<<19])) },
		"in a question":    func(p *peer) { must(p.Write(framed(p.query("ASK " + strings.Repeat("x", 1<<20)))[:1<<19])) },
		"in a result":      func(p *peer) { p.send(p.query(manyRows)); p.read() },
		"in an answer":     func(p *peer) { p.send(p.query("ASK " + manyRows)); p.read() },
		"in a translation": func(p *peer) { p.send(p.query("ASK think")); <-th.began },
		"with a question behind it": func(p *peer) {
			p.send(p.query("ASK think"), p.query("ASK think"), command(mysql.COM_QUIT))
			<-th.began
		},
		"in a stalled result":  func(p *peer) { p.send(p.query("SELECT * FROM stall")) },
		"in a stalled dry run": func(p *peer) { p.send(p.query("ASK SELECT * FROM stall")); r.exec("DO SLEEP(0.1)") },
	} {
		p := r.peer(0)
		begin(p)
		check(p.Close())
		eventually(t, "the end of a client that left "+name, func() bool {
			return r.Connections() == 0 && r.value(isConnected, p.greeting.ConnectionID) == "0"
		})
	}
	equal(t, r.value("SELECT COUNT(*) FROM visits"), "0")
}

func TestSlowClientHoldsTheBackendBack(t *testing.T) {
	forbidLeaks(t)
	r := newRig(t, thousand())
	for _, query := range []string{manyRows, "ASK " + manyRows} {
		p := r.peer(0)
		p.send(p.query(query))
		p.read()
		r.connect("root", "").run("DO SLEEP(0.3)", "ASK how many customers")
		r.awaitRunning(manyRows) // so the result is not piling up in the proxy
		equal(t, len(p.exchange()), 2+50_000+1)
	}
}

func TestClientThatTheBackendGivesUpOn(t *testing.T) {
	forbidLeaks(t)
	r := newRig(t, thousand())
	p := r.peer(0)
	p.send(p.query("SET net_write_timeout = 1"), p.query("ASK "+manyRows))
	r.awaitRunning(manyRows)
	eventually(t, "the backend hangs up", func() bool {
		return r.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE id = ?", p.greeting.ConnectionID) == "0"
	})
	must(io.Copy(io.Discard, p))
	r.awaitNoClients()
}

func TestMalformedPackets(t *testing.T) {
	forbidLeaks(t)
	r := newRig(t, "")
	bystander := r.connect("root", "")
	for name, sent := range map[string]string{
		"out of order":       "\x05\x00\x00\x07\x03DO 0",
		"ASK out of order":   "\x06\x00\x00\x07\x03ASK x",
		"empty":              "\x00\x00\x00\x00",
		"a short execute":    "\x02\x00\x00\x00\x17\x01",
		"broken attributes":  "\x09\x00\x00\x00\x03\xfc\xff\xff\x01ASK ",
		"a short KILL":       "\x01\x00\x00\x00\x0c",
		"an unknown command": "\x01\x00\x00\x00\xee",
	} {
		t.Run(name, func(t *testing.T) {
			var codes [2]uint16
			for i, addr := range []string{r.backend.Addr, r.addr} {
				p := r.peerAt(addr, negotiations["mysql shell"])
				must(p.Write([]byte(sent)))
				if reply, err := p.tryRead(); err == nil {
					codes[i] = wire.ParseError(reply).Code
				}
				check(p.Close())
			}
			if codes[0] != 0 { // where the server just hangs up, the proxy says so
				equal(t, codes[1], codes[0])
			}
			equal(t, codes[1] > 1000, true)
		})
	}
	bystander.want("ASK how many customers", "3")
	bystander.close()
	r.awaitNoClients()
}

func TestPanicOutsideTheTranslatorEndsOneConnection(t *testing.T) {
	forbidLeaks(t)
	r := newRig(t, "", func(_ *rig, config *Config) { config.OnQuestion = func(Question) { panic("bug") } })
	bystander, p := r.connect("root", ""), r.peer(0)
	p.send(p.query("ASK will it rain"))
	must(io.ReadAll(p))
	bystander.want("SELECT 1", "1")
}

func TestARemoteBackendIsLeftToCloseFirst(t *testing.T) {
	forbidLeaks(t)
	afterQuit := make(chan error, 1)
	r := newRig(t, "", remoteBackend, func(r *rig, config *Config) {
		r.tap(config, func(proxy, backend net.Conn) {
			go func() { _, _ = io.Copy(proxy, backend) }()
			_, err := io.Copy(writerFunc(func(p []byte) (int, error) {
				if bytes.Equal(p, framed(command(mysql.COM_QUIT))) {
					check(proxy.SetReadDeadline(time.Now().Add(grace / 10)))
				}
				return backend.Write(p)
			}), proxy)
			afterQuit <- err
		})
	})
	r.connect("root", "").close()
	equal(t, errors.Is(<-afterQuit, os.ErrDeadlineExceeded), true)
	r.awaitNoClients()
}
