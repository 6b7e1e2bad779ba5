package proxy

import (
	"context"
	"strconv"
	"testing"

	"github.com/go-mysql-org/go-mysql/mysql"

	"askproxy/schema"
	"askproxy/translate"
)

// thinker makes the question "think" last until it is cancelled, and "probe" run an endless query.
type thinker struct{ began chan context.Context }

func newThinker() thinker { return thinker{make(chan context.Context, 8)} }

func (th thinker) option(r *rig, _ *Config) {
	r.script.before = func(ctx context.Context, conn schema.Conn, request translate.Request) (err error) {
		switch request.Question {
		case "think":
			th.began <- ctx
			<-ctx.Done()
			err = ctx.Err()
		case "probe":
			_, _ = conn.Query(ctx, endless)
		}
		return err
	}
}

func TestKillQuery(t *testing.T) {
	th := newThinker()
	r := newRig(t, thousand(), th.option)
	victim, bystander, killer := r.connect("root", ""), r.connect("root", ""), r.connect("root", "")
	kill := "KILL QUERY " + victim.get("SELECT CONNECTION_ID()")
	victim.run("BEGIN", "INSERT INTO visits VALUES (1)")
	const sleep = "SELECT id FROM customers WHERE SLEEP(30)"
	bystanding := bystander.start("SELECT SLEEP(1)")

	for query, underWay := range map[string]func(){
		sleep:                        func() { r.awaitRunning(sleep) },
		"ASK think":                  func() { <-th.began },
		"SELECT * FROM ASK('think')": func() { <-th.began },
		"ASK probe":                  func() { r.awaitRunning(endless) },
		"ASK " + endless + " LIMIT 1": func() {
			eventually(t, "the answer runs", func() bool {
				return r.value("SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE db = ? AND command = 'Query' AND info = ?",
					r.database, endless+" LIMIT 1") == "1"
			})
		},
	} {
		result := victim.start(query)
		underWay()
		killer.run(kill)
		wantError(t, <-result, 1317, "interrupted")
		if query != sleep {
			equal(t, (<-r.questions).Outcome, Interrupted)
		}
		victim.want("SELECT COUNT(*) FROM visits", "1")
	}
	equal(t, <-bystanding, nil)

	// Some tools cancel after every result.
	for _, next := range []string{"ASK how many customers", "SELECT COUNT(*) FROM customers"} {
		victim.run("ASK SELECT 1")
		killer.run(kill)
		victim.want(next, "3")
	}
}

func TestKillNeedsTheBackendsConsent(t *testing.T) {
	th := newThinker()
	r := newRig(t, "", th.option)
	victim := r.connect("root", "")
	id := victim.get("SELECT CONNECTION_ID()")
	result := victim.start("ASK think")
	translation := <-th.began
	stranger := r.connect(r.user("stranger", "", "SELECT"), "")
	stranger.fails("KILL QUERY "+id, 1095, "")
	stranger.run("DO 0")
	equal(t, translation.Err(), nil)

	killer := r.peer(0)
	kill := command(mysql.COM_PROCESS_KILL, uint32(must(strconv.Atoi(id))))
	if !r.backend.MariaDB {
		kill = killer.query("KILL " + id) // MySQL has dropped that command
	}
	killer.wantOK([]byte(killer.exchange(kill)[0].payload))
	wantError(t, <-result, 1317, "")
	eventually(t, "the victim is disconnected", func() bool { return r.Connections() == 2 })
}
