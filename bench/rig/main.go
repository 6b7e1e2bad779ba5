package rig

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// Main parses the command line into flags, and then runs a benchmark until it ends or is interrupted.
func Main(flags any, description string, run func(context.Context) error) {
	cli := kong.Parse(flags, kong.Description(description))
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	cli.FatalIfErrorf(err)
}
