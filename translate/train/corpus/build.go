package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"github.com/schollz/progressbar/v3"

	"askproxy/translate/pointer"
)

// shardSize is how many examples a trainer holds, and sorts by size, at a time.
const shardSize = 2048

type buildCommand struct {
	inputs
	Out    string `required:"" type:"path" help:"Folder for the shards."`
	Shards int    `default:"200" help:"How many, of 2,048 examples each."`
}

func (c buildCommand) Run(ctx context.Context) error {
	l, err := c.open(ctx, false)
	if err != nil {
		return err
	}
	sources, err := l.sources(ctx)
	if l.server.Stop(); err != nil {
		return err
	}
	if err := os.MkdirAll(c.Out, 0o755); err != nil {
		return err
	}
	m := &mixer{reader: l.reader, dice: rand.New(rand.NewPCG(c.Seed, 0))}
	for _, s := range sources {
		m.decks, m.total = append(m.decks, &deck{source: s}), m.total+s.weight
	}
	bar := progressbar.Default(int64(c.Shards), "writing shards")
	for i := 0; i < c.Shards && ctx.Err() == nil; i++ {
		if err := m.writeShard(filepath.Join(c.Out, fmt.Sprintf("%05d.jsonl.gz", i))); err != nil {
			return err
		}
		_ = bar.Add(1) // fails only past its end
	}
	for _, d := range m.decks {
		fmt.Printf("%-16s %7d examples, %7d drawn, %6d dropped\n", d.name, len(d.examples), d.drawn, d.dropped)
	}
	return ctx.Err()
}

// deck deals a source's examples in random order, and all of them before any again.
type deck struct {
	source
	next           int
	drawn, dropped int
}

type mixer struct {
	reader *pointer.Reader
	dice   *rand.Rand
	decks  []*deck
	total  float64
}

func (m *mixer) next() (*pointer.Example, error) {
	point := m.dice.Float64() * m.total
	d := m.decks[max(0, slices.IndexFunc(m.decks, func(d *deck) bool { point -= d.weight; return point < 0 }))]
	for len(d.examples) > 0 {
		if d.next %= len(d.examples); d.next == 0 {
			m.dice.Shuffle(len(d.examples), func(i, j int) { d.examples[i], d.examples[j] = d.examples[j], d.examples[i] })
		}
		if l, err := draw(m.reader, d.examples[d.next], m.dice); err == nil {
			d.next, d.drawn = d.next+1, d.drawn+1
			return l, nil
		}
		last := len(d.examples) - 1
		d.examples[d.next] = d.examples[last]
		d.examples, d.dropped = d.examples[:last], d.dropped+1
	}
	return nil, fmt.Errorf("no example of the source %q can be said as a plan", d.name)
}

func (m *mixer) writeShard(path string) error {
	var file bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // fails only for an unknown level
	encoder := json.NewEncoder(zipped)
	for range shardSize {
		l, err := m.next()
		if err != nil {
			return err
		}
		if err := encoder.Encode(l); err != nil {
			return err
		}
	}
	if err := zipped.Close(); err != nil {
		return err
	}
	// A trainer may be reading the folder.
	if err := os.WriteFile(path+".part", file.Bytes(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".part", path)
}
