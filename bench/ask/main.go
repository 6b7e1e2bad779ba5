// Command ask times questions through the wire, beside the usual design of a model for the job.
// Everything runs on loopback without TLS, against a private server.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"askproxy/bench/rig"
	"askproxy/internal/dbserver"
)

type command struct {
	Program   string        `arg:"" type:"existingfile" help:"The askproxy program to measure."`
	Reference []string      `arg:"" optional:"" help:"A command that prints the reference design's seconds, as a JSON array."`
	Server    string        `help:"mariadb or mysql (default: whichever is installed)."`
	Device    string        `default:"cpu" enum:"cpu,cuda,cpu-float" help:"Where the model runs. Any but cpu is first checked against it."`
	Data      string        `help:"Folder of data sets, to ask the questions of its spider/dev.jsonl too."`
	Seed      uint64        `default:"8128" help:"For the generated tables and questions."`
	Questions uint          `default:"200" help:"Questions of each kind to time on the shop and the wide schema, at most 500."`
	Round     time.Duration `default:"3s" help:"Length of each measurement under load. 0 leaves them out."`
	Soak      uint          `default:"100000" help:"Questions to watch the memory over. 0 leaves that out."`
}

func main() {
	var c command
	rig.Main(&c, "Times questions through askproxy.", func(ctx context.Context) error { return c.run(ctx) })
}

func (c command) Validate() error {
	if c.Questions < 1 || c.Questions > 500 {
		return fmt.Errorf("--questions must be from 1 to 500")
	}
	return nil
}

func (c command) run(ctx context.Context) error {
	server, err := dbserver.Start(ctx, dbserver.Options{Kind: dbserver.Kind(c.Server)})
	if err != nil {
		return err
	}
	defer server.Stop()
	fmt.Fprintln(os.Stderr, "Loading the databases...")
	suites, err := c.suites(ctx, server)
	if err != nil {
		return err
	}
	on := func(device string) rig.Program {
		return rig.Askproxy(c.Program, server.Addr, "--device", device, "--min-confidence", "0")
	}
	fmt.Printf("Device %s, %d cores shared by client, proxy and server\n\n", c.Device, runtime.NumCPU())
	if c.Device != "cpu" {
		if err := compareDevices(ctx, on("cpu"), on(c.Device), c.Device, suites, int(c.Questions)); err != nil {
			return err
		}
	}
	reference, err := c.timeReference(ctx)
	if err != nil {
		return err
	}
	if err := timeFeatures(ctx, on(c.Device), suites, int(c.Questions), reference); err != nil {
		return err
	}
	return timeLoad(ctx, on(c.Device), suites[:2], c.Round, int(c.Soak))
}

func (c command) timeReference(ctx context.Context) (seconds []float64, err error) {
	if len(c.Reference) == 0 {
		return nil, nil
	}
	fmt.Fprintln(os.Stderr, "The reference design...")
	cmd := exec.CommandContext(ctx, c.Reference[0], c.Reference[1:]...)
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(output, &seconds)
	}
	if err != nil {
		return nil, fmt.Errorf("the reference design: %w", err)
	}
	return seconds, nil
}
