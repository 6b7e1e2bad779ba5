package main

import (
	"context"
	"math/rand/v2"
)

type buildCommand struct {
	inputs
	Out     string `required:"" type:"path" help:"Folder for the shards."`
	Shards  int    `default:"200" help:"How many, of about 2,048 examples each."`
	HeldOut bool   `help:"Write questions on the databases that are not trained on, as serving would read them, to check a run by."`
}

func (c buildCommand) Run(ctx context.Context) error {
	l, err := c.open(ctx, c.HeldOut)
	if err != nil {
		return err
	}
	// A generated example is drawn about three times in all.
	sources, err := l.sources(ctx, max(c.Shards*shardSize/6/questionsEach, fewestGenerated))
	if l.server.Stop(); err != nil {
		return err
	}
	return writeShards(ctx, c.Out, c.Shards, c.Seed, sources, func(e example, dice *rand.Rand) (any, error) {
		return draw(l.reader, e, dice, !c.HeldOut)
	})
}
