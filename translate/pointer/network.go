package pointer

import (
	"context"
	"math"
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"askproxy/translate/onnx"
)

// Sizes of the graphs that translate/train/network exports.
const (
	width      = 384
	stateWidth = 3 * 2 * 256
	hidden     = -1e4 // added to the score of what must not be attended to
)

// tableCache holds the lower half's vectors for 1,500 texts: 20 MB for tables of eight columns, and 58 MB at most.
// The key is a text's content, because a schema is made anew for each account, each lesson and each fresh sample.
type tableCache = lru.Cache[string, []float32]

func newTableCache() *tableCache {
	cache, _ := lru.New[string, []float32](1500) // fails only for a size below one
	return cache
}

// read runs the lower half. Texts go one at a time: under dynamic int8, one would change another's vectors.
func (m *Model) read(text *Text, isTable bool) ([]float32, error) {
	key := text.key()
	if vectors, ok := m.tables.Get(key); ok {
		return vectors, nil
	}
	out, err := m.lower.Run(onnx.NewTensor(text.Tokens, 1, len(text.Tokens)), onnx.NewTensor(text.Owners, 1, len(text.Owners)))
	if err != nil {
		return nil, err
	}
	if isTable {
		m.tables.Add(key, out[0].Data)
	}
	return out[0].Data, nil
}

func (m *Model) encode(ctx context.Context, in *Input) (*decoding, error) {
	var rows [][]float32
	for i, text := range in.Texts {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		vectors, err := m.read(text, i > 0)
		if err != nil {
			return nil, err
		}
		rows = slices.AppendSeq(rows, slices.Chunk(vectors, width))
	}
	size := len(in.Rows)
	vectors := make([]float32, 0, size*width)
	for _, row := range in.Rows {
		vectors = append(vectors, rows[row]...)
	}
	memory, err := m.upper.Run(
		onnx.NewTensor(vectors, 1, size, width), onnx.NewTensor(in.Marks, 1, size, marksEach), onnx.NewTensor(in.Relations, 1, size, size))
	// A tensor cannot be empty, so the past begins with a step that no path sees.
	return &decoding{session: m.decoder, memory: memory, past: make([]float32, stateWidth, 24*stateWidth)}, err
}

// decoding is one question's search. It keeps the decoder's state for every step of every beam in one list, which
// is never reordered: each path attends to its own ancestors there.
type decoding struct {
	session *onnx.Session
	memory  []onnx.Tensor[float32]
	states  [][]float32
	latest  int       // where the last call's steps begin in states
	past    []float32 // reused by recall
}

type path struct {
	cursor
	ancestors []int
}

// recall fills d.past with the states that any of the paths attends to, since most are of beams that have ended.
// It returns the place there of each state that it took.
func (d *decoding) recall(paths []path) (places []int) {
	places, d.past = make([]int, len(d.states)), d.past[:stateWidth]
	for _, p := range paths {
		for _, ancestor := range p.ancestors {
			if places[ancestor] == 0 {
				places[ancestor], d.past = len(d.past)/stateWidth, append(d.past, d.states[ancestor]...)
			}
		}
	}
	return places
}

// Scores implements beam.Model.
func (d *decoding) Scores(paths []path) ([][]float32, error) {
	places := d.recall(paths)
	count, before := len(paths), len(d.past)/stateWidth
	seen := before + count
	var steps []int32
	var views []uint8
	sight := slices.Repeat([]float32{hidden}, count*seen)
	for i, p := range paths {
		steps, views = append(steps, p.step()...), p.appendView(views)
		sight[i*seen+before+i] = 0
		for _, ancestor := range p.ancestors {
			sight[i*seen+places[ancestor]] = 0
		}
	}
	inputs := []onnx.Input{
		onnx.NewTensor(steps, 1, count, len(steps)/count), onnx.NewTensor(views, 1, count, len(views)/count),
		onnx.NewTensor(sight, count, seen), onnx.NewTensor(d.past, 1, before, stateWidth),
	}
	for _, tensor := range d.memory {
		inputs = append(inputs, tensor)
	}
	out, err := d.session.Run(inputs...)
	if err != nil {
		return nil, err
	}
	d.latest, d.states = len(d.states), slices.AppendSeq(d.states, slices.Chunk(out[1].Data, stateWidth))
	scores := slices.Collect(slices.Chunk(out[0].Data, len(out[0].Data)/count))
	for i, p := range paths {
		logSoftmax(scores[i], p.allows)
	}
	return scores, nil
}

// Next implements beam.Model.
func (d *decoding) Next(p path, i, choice int) (path, bool) {
	next := path{p.next(choice), append(slices.Clip(p.ancestors), d.latest+i)}
	return next, next.state == nil
}

func logSoftmax(scores []float32, allowed func(int) bool) {
	for i := range scores {
		if !allowed(i) {
			scores[i] = float32(math.Inf(-1))
		}
	}
	top, sum := slices.Max(scores), 0.0
	for _, score := range scores {
		sum += math.Exp(float64(score - top))
	}
	top += float32(math.Log(sum))
	for i := range scores {
		scores[i] -= top
	}
}
