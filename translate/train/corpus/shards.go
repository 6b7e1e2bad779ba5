package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/sync/errgroup"
)

// shardSize is how many examples a trainer holds, and sorts by size, at a time.
const shardSize = 2048

// drawing returns what a network is shown of an example.
type drawing func(example, *rand.Rand) (any, error)

// writeShards mixes the sources by their weights.
func writeShards(ctx context.Context, folder string, shards int, seed uint64, sources []source, draw drawing) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	m := &mixer{dice: rand.New(rand.NewPCG(seed, 0))}
	for _, s := range sources {
		if s.examples = sayable(s.examples); len(s.examples) > 0 {
			m.decks, m.total = append(m.decks, &deck{source: s}), m.total+s.weight
		}
		fmt.Printf("%-16s %7d examples\n", s.name, len(s.examples))
	}
	bar := progressbar.Default(int64(shards), "writing shards")
	writers, writing := errgroup.WithContext(ctx)
	writers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < shards && writing.Err() == nil; i++ {
		hand := m.deal()
		writers.Go(func() error {
			defer func() { _ = bar.Add(1) }() // fails only past its end
			return writeShard(filepath.Join(folder, fmt.Sprintf("%05d.jsonl.gz", i)), hand, rand.New(rand.NewPCG(seed, uint64(i+1))), draw)
		})
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// sayable drops the examples whose SQL the plan language cannot say.
func sayable(examples []example) []example {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, e := range examples {
		if e.sql != "" {
			group.Go(func() error {
				if _, _, err := e.target(); err != nil {
					examples[i].db = nil
				}
				return nil
			})
		}
	}
	_ = group.Wait() // none fails
	return slices.DeleteFunc(examples, func(e example) bool { return e.db == nil })
}

// deck deals a source's examples in random order, and all of them before any again.
type deck struct {
	source
	next int
}

type mixer struct {
	dice  *rand.Rand
	decks []*deck
	total float64
}

// deal returns the examples of a shard.
func (m *mixer) deal() []example {
	hand := make([]example, shardSize)
	for i := range hand {
		point := m.dice.Float64() * m.total
		d := m.decks[max(0, slices.IndexFunc(m.decks, func(d *deck) bool { point -= d.weight; return point < 0 }))]
		if d.next %= len(d.examples); d.next == 0 {
			m.dice.Shuffle(len(d.examples), func(i, j int) { d.examples[i], d.examples[j] = d.examples[j], d.examples[i] })
		}
		hand[i], d.next = d.examples[d.next], d.next+1
		hand[i].source = d.name
	}
	return hand
}

func writeShard(path string, hand []example, dice *rand.Rand, draw drawing) error {
	var file bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&file, gzip.BestSpeed) // fails only for an unknown level
	encoder := json.NewEncoder(zipped)
	for _, e := range hand {
		drawn, err := draw(e, dice)
		if errors.Is(err, errJudge) {
			return err
		} else if err != nil {
			continue // as when a typo has spoilt a span
		}
		if err := encoder.Encode(drawn); err != nil {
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
