// Command soak runs mixed SQL and questions through askproxy for a long time, while it cuts clients and restarts the
// backend. It fails on a wrong or lost row, on an error that neither of those explains, on a leak, and on growing memory.
package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
	"github.com/go-sql-driver/mysql"

	"askproxy/bench/rig"
	"askproxy/internal/dbserver"
	"askproxy/internal/shop"
)

type command struct {
	Program  string        `arg:"" type:"existingfile" help:"The askproxy program to soak."`
	Server   string        `help:"mariadb or mysql (default: whichever is installed)."`
	Duration time.Duration `default:"20m" help:"How long to run. Under five minutes, caches that are still filling can pass for a leak."`
	Pace     float64       `default:"50" help:"Operations a second, of all clients together. They fall behind a pace that the machine cannot keep."`
	Clients  int           `default:"8" help:"Clients, of which every second one is cut at random."`
	Seed     uint64        `default:"1" help:"Chooses the operations."`
}

func main() {
	var c command
	cli := kong.Parse(&c, kong.Description("Checks askproxy for wrong rows and leaks under a long, rough load."))
	_ = mysql.SetLogger(&mysql.NopLogger{}) // it would report every cut; only a nil logger is refused
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := c.run(ctx)
	stop()
	cli.FatalIfErrorf(err)
	fmt.Println("Passed")
}

// Validate is called by kong.
func (c command) Validate() error {
	if c.Duration <= 0 || !(c.Pace > 0) || c.Clients < 2 {
		return errors.New("--duration and --pace must be more than 0, and --clients at least 2")
	}
	return nil
}

func (c command) run(ctx context.Context) (err error) {
	s := &soak{web: http.Client{Timeout: patience}}
	flags := []string{fmt.Sprint("--max-connections=", 4*c.Clients+20)}
	if s.server, err = dbserver.Start(ctx, dbserver.Options{Kind: dbserver.Kind(c.Server), Flags: flags}); err != nil {
		return err
	}
	defer s.server.Stop()
	account := fmt.Sprintf("CREATE USER %[1]s; GRANT ALL ON %[2]s.* TO %[1]s; GRANT ALL ON askproxy.* TO %[1]s", user, shop.Database)
	if err := s.server.Load(ctx, shop.Database, shop.Script(time.Now())+createLedger+account); err != nil {
		return err
	}
	if s.direct, err = s.server.Open(shop.Database); err != nil {
		return err
	}
	defer s.direct.Close()
	s.direct.SetMaxIdleConns(c.Clients)
	if s.metrics, err = dbserver.FreeAddr(); err != nil {
		return err
	}

	var log bytes.Buffer
	proxy, err := c.proxy(s, &log).Start(ctx)
	if err != nil {
		return err
	}
	s.proxy = proxy.Addr
	began := time.Now()
	err = s.run(ctx, c.clients(s), c.Duration, time.Duration(float64(c.Clients)/c.Pace*float64(time.Second)))
	if cpu, _, err := proxy.Usage(); err == nil {
		fmt.Printf("The proxy used %.1f CPU seconds in %s\n", cpu, time.Since(began).Round(time.Second))
	}
	proxy.Stop()
	// The proxy survives a panic, and a client that was cut would not notice it.
	if at := bytes.Index(log.Bytes(), []byte("panic")); at >= 0 {
		err = errors.Join(err, fmt.Errorf("the proxy logged a %.4000s", log.Bytes()[at:]))
	}
	return err
}

func (c command) proxy(s *soak, log *bytes.Buffer) rig.Program {
	program := rig.Askproxy(c.Program, s.server.Addr, "--metrics-listen", s.metrics, "--min-confidence=0")
	return rig.Program{Name: program.Name, Command: func(listen string) *exec.Cmd {
		cmd := program.Command(listen)
		cmd.Stderr = log
		return cmd
	}}
}

func (c command) clients(s *soak) []*client {
	clients := make([]*client, c.Clients)
	for i := range clients {
		random := rand.New(rand.NewPCG(c.Seed, uint64(i)))
		clients[i] = &client{soak: s, random: random, fragile: i%2 == 1, ledger: ledger{i, map[int64]entry{}}}
	}
	return clients
}
