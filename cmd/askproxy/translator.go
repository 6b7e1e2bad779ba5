package main

import (
	"errors"

	"askproxy/proxy"
)

// translatorFlags choose the model, for every command that translates.
type translatorFlags struct {
	Model   string `group:"Model" type:"existingdir" placeholder:"DIR" help:"Folder of a model to use in place of the built-in one."`
	Workers uint   `group:"Model" placeholder:"N" help:"Questions to translate at once (default: from the number of cores)."`
}

func (f translatorFlags) open() (proxy.Translator, error) {
	return nil, errors.New("this build has no model")
}
