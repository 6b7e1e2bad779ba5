package pointer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"askproxy/translate/beam"
	"askproxy/translate/link"
	"askproxy/translate/narrow"
	"askproxy/translate/onnx"
	"askproxy/translate/plan"
	"askproxy/translate/rank"
)

// maxItems is how many tables and columns the network reads with a question.
const maxItems = 110

var search = beam.Options{Width: 5, MaxSteps: maxSteps, Margin: 4}

// Model is a loaded network. It is safe for concurrent use.
type Model struct {
	*Reader
	lower, upper, decoder *onnx.Session
	tables                *tableCache
	ranker                rank.Weights
	name                  string
}

// Load reads a folder that `make train` wrote, or the built-in weights if dir is empty.
func Load(dir string) (*Model, error) {
	if err := onnx.Load(); err != nil {
		return nil, err
	}
	files, name := os.DirFS(dir), dir
	if dir == "" {
		files, name = builtInFiles(), "built-in"
	}
	m := &Model{tables: newTableCache()}
	sum := crc32.NewIEEE()
	load := func(file string, use func([]byte) error) error {
		data, err := fs.ReadFile(files, file)
		if err == nil {
			_, _ = sum.Write(data) // a hash never fails
			err = use(data)
		}
		if err != nil {
			return fmt.Errorf("model %s: %s: %w", name, file, err)
		}
		return nil
	}
	graph := func(session **onnx.Session, inputs, outputs []string) func([]byte) error {
		return func(data []byte) (err error) {
			*session, err = onnx.NewSession(data, inputs, outputs)
			return err
		}
	}
	err := errors.Join(
		load("tokenizer.json", func(data []byte) (err error) { m.Reader, err = NewReader(data); return err }),
		load("ranker.json", func(data []byte) error { return json.Unmarshal(data, &m.ranker) }),
		load("lower.onnx", graph(&m.lower, []string{"tokens", "owners"}, []string{"vectors"})),
		load("upper.onnx", graph(&m.upper, []string{"vectors", "marks", "relations"}, memoryNames)),
		load("decoder.onnx", graph(&m.decoder, append([]string{"steps", "views", "sight", "past"}, memoryNames...), []string{"scores", "state"})),
	)
	if err != nil {
		return nil, err
	}
	m.name = fmt.Sprintf("%s %08x", name, sum.Sum32())
	return m, nil
}

// String names the model, with a checksum of its files.
func (m *Model) String() string { return m.name }

// Ranker returns the weights that were fitted to this network's proposals.
func (m *Model) Ranker() rank.Weights { return m.ranker }

// Propose returns the likeliest plans that have a meaning, and any refusals as likely.
// With no word in the question, or more than MaxWords, it returns none.
func (m *Model) Propose(ctx context.Context, q *link.Question) ([]rank.Proposal, error) {
	if len(q.Words) == 0 || len(q.Words) > MaxWords {
		return nil, nil
	}
	in := m.Input(q, narrow.Items(q, maxItems, func(link.Item) float64 { return 0 }))
	d, err := m.encode(ctx, in)
	if err != nil {
		return nil, err
	}
	var proposals []rank.Proposal
	err = beam.Search(ctx, d, path{cursor: in.begin()}, search, func(s beam.Sequence) bool {
		actions := make([]plan.Action, len(s.Choices))
		for i, choice := range s.Choices {
			actions[i], _ = in.action(choice)
		}
		root, err := plan.Build(actions)
		if err == nil && !root.Word.Refusal() {
			_, err = plan.Render(root, q, "")
		}
		if err == nil {
			proposals = append(proposals, rank.Proposal{Plan: root, Score: s.Score, Weakest: s.Weakest})
		}
		return err == nil && !root.Word.Refusal()
	})
	return proposals, err
}
