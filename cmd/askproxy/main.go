// Command askproxy is a MySQL proxy that answers questions asked in plain English.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

const description = `A MySQL proxy that answers "ASK top 5 customers by revenue" with rows, and passes all else through.

Examples:

  askproxy demo                         Try it on a sample shop
  askproxy --backend db.example:3306    Serve a database on 127.0.0.1:3307
  askproxy serve --help                 List the settings

  mysql -h 127.0.0.1 -P 3307 -u me -p shop -e 'ASK how many customers'

Every flag is also a variable: --backend-ca is ASKPROXY_BACKEND_CA.
Exit status: 0 for success, 1 for a failure, 2 for a bad flag or setting.`

// version is set by the Makefile.
var version = "development"

// subcommands holds a kong.DynamicCommand for each command but serve, added by an init function in its own file.
// A command's Run method may take a context.Context, which ends at SIGINT or SIGTERM, and the *kong.Context,
// whose Stdout and Stderr it should write to.
var subcommands []kong.Option

// usageError is a bad flag or setting.
type usageError struct{ error }

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run returns the exit status.
func run(args []string, stdout, stderr io.Writer) int {
	var cli struct {
		Version kong.VersionFlag `env:"-" help:"Print the version."`
		Serve   serveCommand     `cmd:"" default:"withargs" help:"Run the proxy in front of a database (the default)."`
	}
	parser := kong.Must(&cli, append([]kong.Option{
		kong.Name("askproxy"),
		kong.Description(description),
		kong.Writers(stdout, stderr),
		kong.DefaultEnvars("ASKPROXY"),
		kong.Vars{"version": "askproxy " + version},
		defaults,
		kong.BindSingletonProvider(untilSignal),
	}, subcommands...)...)

	command, err := parser.Parse(args)
	if err != nil {
		err = usageError{fmt.Errorf("%w (see askproxy --help)", err)}
	} else if err = command.Run(); err == nil {
		return 0
	}
	parser.Errorf("%s", err)
	if errors.As(err, &usageError{}) {
		return 2
	}
	return 1
}

// untilSignal returns a context that ends at the first SIGINT or SIGTERM. A second one ends the process.
func untilSignal() context.Context {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx
}
