// Command relay measures what askproxy costs ordinary SQL, beside HAProxy in TCP mode and a direct connection.
// Everything runs on loopback without TLS, against a private server.
package main

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strconv"

	"askproxy/bench/rig"
	"askproxy/internal/dbserver"
)

type command struct {
	Program string `arg:"" type:"existingfile" help:"The askproxy program to measure."`
	Server  string `help:"mariadb or mysql (default: whichever is installed)."`
	Only    string `help:"Run only the workloads whose name holds this."`
	Rounds  uint   `default:"9" help:"Rounds of about a second for each workload and route. 0 measures only memory."`
	Idle    uint   `default:"2000" help:"Idle connections to measure memory with. 0 measures only speed."`
}

func main() {
	var c command
	rig.Main(&c, "Times ordinary SQL through askproxy, through HAProxy and directly.", func(ctx context.Context) error { return c.run(ctx) })
}

func (c command) run(ctx context.Context) error {
	if _, err := exec.LookPath("sysbench"); err != nil {
		return fmt.Errorf("%w; on Debian or Ubuntu, run: sudo apt-get install sysbench", err)
	}
	connections := int(c.Idle) + 100
	server, err := dbserver.Start(ctx, dbserver.Options{
		Kind:  dbserver.Kind(c.Server),
		Flags: []string{"--max-connections=" + strconv.Itoa(connections), "--innodb-buffer-pool-size=256M"},
	})
	if err != nil {
		return err
	}
	defer server.Stop()
	version, err := load(ctx, server)
	if err != nil {
		return err
	}
	fmt.Printf("Server %s, %d cores shared by client, proxy and server\n\n", version, runtime.NumCPU())

	proxies := []rig.Program{haproxy(server.Addr, connections), rig.Askproxy(c.Program, server.Addr)}
	if c.Rounds > 0 {
		if err := compareSpeed(ctx, server.Addr, proxies, int(c.Rounds), c.Only); err != nil {
			return err
		}
	}
	if c.Idle > 0 {
		return compareMemory(ctx, proxies, int(c.Idle))
	}
	return nil
}
