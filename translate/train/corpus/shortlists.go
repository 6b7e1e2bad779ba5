package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"askproxy/translate/narrow"
	"askproxy/translate/plan"
	"askproxy/translate/pointer"
)

type shortlistsCommand struct {
	Out    string `required:"" type:"path" help:"Folder for the shards."`
	Shards int    `default:"40" help:"How many, of about 2,048 examples each."`
	Seed   uint64 `default:"1" help:"The same seed gives the same shards."`
}

func (c shortlistsCommand) Run(ctx context.Context) error {
	reader, err := pointer.BuiltInReader()
	if err != nil {
		return err
	}
	l := &loader{reader: reader}
	l.Seed = c.Seed
	sources := []source{{"apps", 1, l.applications(appVariations)}}
	return writeShards(ctx, c.Out, c.Shards, c.Seed, sources, func(e example, dice *rand.Rand) (any, error) {
		return drawShortlist(reader, e, dice)
	})
}

// judgedExample is a shortlist, and whether a plan names each of its tables.
type judgedExample struct {
	*pointer.JudgeInput
	Needed []bool
}

func drawShortlist(reader *pointer.Reader, e example, dice *rand.Rand) (*judgedExample, error) {
	q, root, err := e.target()
	if err == nil && dice.Float64() < 0.2 {
		e.question = reword(q, root, dice)
		q, root, err = e.target()
	}
	if err != nil {
		return nil, err
	}
	drawn := &judgedExample{}
	_, err = narrow.Choose(q, func(s *narrow.Shortlist) (narrow.Chances, error) {
		drawn.JudgeInput = reader.JudgeInput(s)
		for _, t := range s.Tables {
			drawn.Needed = append(drawn.Needed, slices.ContainsFunc(root.Actions(), func(a plan.Action) bool { return a.Table == t }))
		}
		return narrow.Chances{}, nil
	})
	if err == nil && !slices.Contains(drawn.Needed, true) {
		err = errors.New("the shortlist has no table of the plan")
	}
	return drawn, err
}
