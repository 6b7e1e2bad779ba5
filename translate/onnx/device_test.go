package onnx

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestChoose(t *testing.T) {
	noLibrary, noGPU := errors.New("no libcudnn"), errors.New("no GPU")
	for name, c := range map[string]struct {
		wish    Device
		probe   error
		failing []Device
		loaded  Device // or nothing, for an error
		says    string
	}{
		"cpu beside a GPU":           {wish: CPU, loaded: CPU, says: "cpu"},
		"auto with a GPU":            {wish: Auto, loaded: CUDA, says: "cuda"},
		"auto with the CPU's build":  {wish: Auto, probe: errors.Join(errNoCUDA), loaded: CPU, says: "cpu"},
		"auto with a library short":  {wish: Auto, probe: noLibrary, loaded: CPU, says: "cpu, because CUDA failed: no libcudnn"},
		"auto with no GPU":           {wish: Auto, failing: []Device{CUDA, partlyCUDA}, loaded: CPU, says: "cpu, because CUDA failed: no GPU"},
		"cuda with a kernel lacking": {wish: CUDA, failing: []Device{CUDA}, loaded: partlyCUDA, says: "cuda, with some operators on the CPU"},
		"cuda with a library short":  {wish: CUDA, probe: noLibrary, says: "cannot use CUDA: no libcudnn"},
		"cuda with no GPU":           {wish: CUDA, failing: []Device{CUDA, partlyCUDA}, says: "cannot use CUDA: no GPU"},
	} {
		var loaded Device
		said, err := choose(c.wish, func() error { return c.probe }, func(d Device) error {
			if slices.Contains(c.failing, d) {
				return noGPU
			}
			loaded = d
			return nil
		})
		if err != nil {
			said = err.Error()
		}
		if loaded != c.loaded || said != c.says || (err == nil) != (loaded != "") {
			t.Errorf("%s: loaded %q and said %q (error: %t)", name, loaded, said, err != nil)
		}
	}
}

func TestCUDAWorksOrSaysWhatItNeeds(t *testing.T) {
	said, err := Choose(CUDA, func(Device) error { return nil })
	if said != "cuda" && !errors.Is(err, errNoCUDA) && (err == nil || !strings.Contains(err.Error(), "cuDNN 9")) {
		t.Errorf("got %q, %v", said, err)
	}
}
