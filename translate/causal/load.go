package causal

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"askproxy/translate"
	"askproxy/translate/beam"
	"askproxy/translate/onnx"
	"askproxy/translate/rank"
)

// The width of the search unless the user chooses another, and the most that may be chosen.
const (
	DefaultBeams = 4
	MaxBeams     = 32
)

const (
	// The bytes of keys and values in one run's input, and again in its output; and of those kept between questions.
	runBytes, keptBytes = 160 << 20, 192 << 20
	// The tokens of a prompt and its reply. Between these, a model gets as many as one run has room for.
	leastTokens, mostTokens = 1280, 4096
	maxReply                = 256
	margin                  = 3
)

//go:embed ranker.json
var defaultRanker []byte

// Options say how to run a model. A zero field takes its default.
type Options struct {
	Screen  Screen // required
	Name    string // for people; the folder by default
	File    string // the graph, within the folder; see chooseGraph
	Device  onnx.Device
	Threads int // for each question; 1 by default
	Workers int // questions at once; 1 by default
	Beams   int
	Greedy  bool         // take the likeliest token unchecked, to measure what guidance adds
	Ranker  rank.Weights // fitted to this model
}

// Load reads a folder that transformers' exporter wrote, and tries the model on a few tokens.
func Load(ctx context.Context, dir string, options Options) (*Model, error) {
	m := &Model{screen: options.Screen, greedy: options.Greedy, ranker: options.Ranker, name: cmp.Or(options.Name, dir)}
	if err := m.load(ctx, dir, options); err != nil {
		return nil, fmt.Errorf("model %s: %w", m.name, err)
	}
	return m, nil
}

func (m *Model) load(ctx context.Context, dir string, options Options) error {
	c, err := readConfig(dir)
	if err != nil {
		return err
	}
	if err := m.loadText(dir, c); err != nil {
		return err
	}
	file, err := chooseGraph(graphsIn(dir), options.File, dir)
	if err != nil {
		return err
	}
	g, weights, err := readGraph(dir, file, c)
	if err != nil {
		return err
	}
	for _, name := range weights {
		if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
			return fmt.Errorf("%s needs the weights in %s beside it: %w", file, name, err)
		}
	}
	window := min(max(runBytes/g.tokenBytes(), leastTokens), mostTokens, cmp.Or(c.Context, leastTokens))
	m.search = beam.Options{Width: cmp.Or(options.Beams, DefaultBeams), MaxSteps: min(maxReply, window/4), Margin: margin}
	m.maxPrompt = window - m.search.MaxSteps
	if m.greedy {
		m.search.Width, m.search.Margin = 1, 0
	}
	m.network = &network{
		graph: g, prefixes: newPrefixes(keptBytes), maxRows: m.search.Width,
		room: min(max(runBytes/g.tokenBytes(), window), m.search.Width*window), idle: make(chan *workspace, max(options.Workers, 1)),
	}
	m.device, err = onnx.Choose(cmp.Or(options.Device, onnx.CPU), func(device onnx.Device) error {
		return m.network.open(ctx, device, max(options.Threads, 1), filepath.Join(dir, file))
	})
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	how := fmt.Sprintf("%d beams", m.search.Width)
	if m.greedy {
		how = "greedy"
	}
	m.name = fmt.Sprintf("%s (%s, %s, %s, prompts of up to %d tokens)", m.name, file, c.Type, how, m.maxPrompt)
	if m.ranker == nil {
		return json.Unmarshal(defaultRanker, &m.ranker)
	}
	return nil
}

func (m *Model) loadText(dir string, c *config) error {
	v, err := readVocabulary(dir)
	if err != nil {
		return err
	}
	if m.ends = c.End; c.EOS != "" {
		tokens, _ := v.encodeTrusted(string(c.EOS))
		m.ends = append(m.ends, tokens...)
	}
	m.chat, err = newChat(c, v)
	return err
}

// readGraph also returns the other files that hold the graph's weights.
func readGraph(dir, file string, c *config) (_ *graph, weights []string, err error) {
	signature, err := onnx.ReadSignature(filepath.Join(dir, file))
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", file, err)
	}
	g, err := newGraph(signature, c)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w; export it with: %s", file, err, exportCommand("NAME"))
	}
	for _, name := range signature.Weights {
		if !filepath.IsLocal(name) {
			return nil, nil, fmt.Errorf("%s keeps weights in %s, outside its folder", file, name)
		}
		weights = append(weights, filepath.Join(filepath.Dir(file), name))
	}
	return g, weights, nil
}

func exportCommand(model string) string {
	return "optimum-cli export onnx --task text-generation-with-past --model " + model + " DIR"
}

func graphsIn(dir string) (files []string) {
	for _, pattern := range []string{"*.onnx", "*/*.onnx", "*/*/*.onnx"} {
		found, _ := fs.Glob(os.DirFS(dir), pattern) // fails only for a bad pattern
		files = append(files, found...)
	}
	return files
}

// chooseGraph returns the wanted one of a model's files, or else the only graph, or else the one called model.onnx.
func chooseGraph(files []string, wanted, model string) (string, error) {
	graphs := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasSuffix(file, ".onnx") })
	switch {
	case len(graphs) == 0:
		return "", fmt.Errorf("it has no ONNX file. Export it, then pass --model DIR: pip install 'optimum-onnx[onnxruntime]' && %s", exportCommand(model))
	case len(graphs) == 1 && wanted == "":
		return graphs[0], nil
	}
	wanted = cmp.Or(wanted, "model.onnx")
	for _, file := range []string{wanted, "onnx/" + wanted} {
		if slices.Contains(graphs, file) {
			return file, nil
		}
	}
	return "", fmt.Errorf("it has no %s; choose one of %s with --model-file", wanted, strings.Join(graphs, ", "))
}

// open loads the graph and runs it both ways that a search will.
func (n *network) open(ctx context.Context, device onnx.Device, threads int, path string) (err error) {
	inputs, outputs := n.names()
	translate.Quietly(func() { n.session, err = onnx.OpenSession(device, threads, path, inputs, outputs) })
	if err != nil {
		return err
	}
	w, err := n.borrow()
	if err != nil {
		return errors.Join(err, n.session.Close())
	}
	defer n.giveBack(w)
	read, _, err := n.read(ctx, w, prompt{tokens: []int32{0, 0}})
	if err == nil {
		_, _, err = n.run(ctx, w, []past{read}, []int32{0, 0})
	}
	if err != nil {
		return errors.Join(fmt.Errorf("it does not run: %w", err), n.session.Close())
	}
	if _, _, err := n.step(ctx, w, []past{read, read}, []int32{0, 0}); err != nil {
		n.maxRows = 1 // it was exported for a batch of one
	}
	return nil
}
