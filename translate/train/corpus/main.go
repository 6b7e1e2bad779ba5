// Command corpus builds the built-in model's training examples, with the code that serves.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"

	"github.com/alecthomas/kong"

	"askproxy/internal/dbserver"
	"askproxy/translate/pointer"
)

// inputs say where questions come from, for the commands that need a server.
type inputs struct {
	Data string `required:"" type:"existingdir" help:"Folder that holds spider, bird-train, gretel and wikisql."`
	Own  string `type:"existingfile" help:"Your own questions and SQL, with each database's script in db/NAME.sql.gz beside the file."`
	Seed uint64 `default:"1" help:"The same seed gives the same corpus."`
}

func main() {
	var commands struct {
		Build      buildCommand      `cmd:"" help:"Write shuffled training examples."`
		Shortlists shortlistsCommand `cmd:"" help:"Write examples for the judge of large schemas' tables."`
		Calibrate  calibrateCommand  `cmd:"" help:"Fit a model's ranker and confidence on databases that it was not trained on."`
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed := kong.Parse(&commands, kong.BindTo(ctx, (*context.Context)(nil)))
	parsed.FatalIfErrorf(parsed.Run())
}

// open starts a server to load the data sets' databases into. The caller stops it.
func (in inputs) open(ctx context.Context, heldOut bool) (*loader, error) {
	reader, err := pointer.BuiltInReader()
	if err != nil {
		return nil, err
	}
	server, err := dbserver.Start(ctx, dbserver.Options{})
	if err != nil {
		return nil, err
	}
	l := &loader{inputs: in, heldOut: heldOut, server: server, reader: reader, loaded: map[string]*database{}}
	l.loading.SetLimit(runtime.GOMAXPROCS(0))
	return l, nil
}
