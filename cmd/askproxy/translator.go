package main

import (
	"runtime/debug"

	"askproxy/translate"
	"askproxy/translate/onnx"
	"askproxy/translate/pointer"
)

// translatorFlags choose the model, for every command that translates.
type translatorFlags struct {
	Model   string      `group:"Model" type:"existingdir" placeholder:"DIR" help:"Folder of a model to use in place of the built-in one."`
	Device  onnx.Device `group:"Model" default:"auto" enum:"auto,cpu,cuda,cpu-float" help:"Where the model runs: auto, cpu or cuda. cpu-float runs CUDA's graphs on the CPU."`
	Workers uint        `group:"Model" placeholder:"N" help:"Questions to translate at once (default: from the number of cores)."`
}

func (f translatorFlags) open() (*translate.Translator, error) {
	model, err := pointer.LoadOn(f.Device, f.Model)
	if err != nil {
		return nil, err
	}
	debug.FreeOSMemory() // the runtime has copied the graphs
	return translate.New(model, translate.Options{Workers: int(f.Workers), Device: model.Device()}), nil
}
