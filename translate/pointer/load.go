package pointer

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"

	"askproxy/translate/onnx"
)

// part is one of the graphs that translate/train/network/export.py writes.
type part struct {
	name            string
	inputs, outputs []string
}

var (
	memoryNames = []string{"entries", "targets", "keys0", "keys1", "keys2", "values0", "values1", "values2"}

	parts = []part{
		{"lower", []string{"tokens", "owners"}, []string{"vectors"}},
		{"upper", []string{"vectors", "marks", "relations"}, memoryNames},
		{"decoder", append([]string{"steps", "views", "sight", "past"}, memoryNames...), []string{"scores", "state"}},
	}
)

// Load reads a folder that `make train` wrote, or the built-in weights if dir is empty, to run on the CPU.
func Load(dir string) (*Model, error) { return LoadOn(onnx.CPU, dir) }

// LoadOn is Load for any device.
func LoadOn(device onnx.Device, dir string) (*Model, error) {
	files, name := os.DirFS(dir), dir
	if dir == "" {
		files, name = builtInFiles(), "built-in"
	}
	m := &Model{tables: newTableCache()}
	if err := m.load(device, files); err != nil {
		return nil, fmt.Errorf("model %s: %w", name, err)
	}
	m.name = name + " " + m.name
	return m, nil
}

func (m *Model) load(wish onnx.Device, files fs.FS) error {
	var faults []error
	sum := crc32.NewIEEE()
	read := func(file string) []byte {
		data, err := fs.ReadFile(files, file)
		_, _ = sum.Write(data) // a hash never fails
		faults = append(faults, err)
		return data
	}
	definition, ranker := read("tokenizer.json"), read("ranker.json")
	var graphs [][]byte
	for _, p := range parts {
		graphs = append(graphs, read(p.name+".onnx"))
	}
	err := errors.Join(faults...)
	if err != nil {
		return err
	}
	m.name = fmt.Sprintf("%08x", sum.Sum32())
	if m.Reader, err = NewReader(definition); err != nil {
		return err
	}
	if err := json.Unmarshal(ranker, &m.ranker); err != nil {
		return fmt.Errorf("ranker.json: %w", err)
	}
	m.device, err = onnx.Choose(wish, func(device onnx.Device) error {
		var sessions []*onnx.Session
		for i, p := range parts {
			session, err := p.open(device, graphs[i], files)
			if err != nil {
				for _, opened := range sessions {
					_ = opened.Close()
				}
				return fmt.Errorf("%s.onnx: %w", p.name, err)
			}
			sessions = append(sessions, session)
		}
		m.lower, m.upper, m.decoder = sessions[0], sessions[1], sessions[2]
		return nil
	})
	return err
}

// open runs the int8 graph on the CPU. CUDA lacks its operators, and gets a float32 graph over the same weights.
func (p part) open(device onnx.Device, graph []byte, files fs.FS) (*onnx.Session, error) {
	if device != onnx.CPU {
		float, err := fs.ReadFile(files, p.name+".float.onnx")
		if err == nil {
			graph, err = onnx.WithWeights(float, graph)
		}
		if err != nil {
			return nil, err
		}
	}
	return onnx.NewSession(device, graph, p.inputs, p.outputs)
}
