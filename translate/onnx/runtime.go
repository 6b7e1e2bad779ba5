// Package onnx wraps the two native libraries, ONNX Runtime and Hugging Face's tokenizers. It is the only cgo.
//
// The tokenizer is linked in and the runtime is loaded at start. `make libs` puts both in this package's lib folder.
package onnx

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

const (
	libraryName     = "libonnxruntime.so"
	libraryVariable = "ASKPROXY_ONNXRUNTIME"
)

// Load makes ONNX Runtime ready for use, with its telemetry off. Every call returns the first one's result.
// The library is the file that ASKPROXY_ONNXRUNTIME names, or else the one installed with the program,
// or else the one in the checkout that the program was built in. A build for CUDA, in a folder cuda there, comes first.
func Load() error { return loadOnce() }

var loadOnce = sync.OnceValue(func() error {
	path, err := findLibrary(os.Getenv(libraryVariable), libraryDirs())
	if err != nil {
		return err
	}
	return loadLibrary(path)
})

func loadLibrary(path string) error {
	// Recent builds report as they initialise, so the API's switch would come too late.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return err
	}
	ort.SetSharedLibraryPath(path)
	if err := ort.InitializeEnvironment(); err != nil {
		return fmt.Errorf("%s is not a usable ONNX Runtime, 1.24 or later; set %s to one: %w", path, libraryVariable, err)
	}
	return ort.DisableTelemetry()
}

func findLibrary(chosen string, dirs []string) (string, error) {
	if chosen != "" {
		if info, err := os.Stat(chosen); err != nil || info.IsDir() {
			return "", fmt.Errorf("%s=%s is not a file; set it to the path of %s, or unset it", libraryVariable, chosen, libraryName)
		}
		// The loader would look for a bare name on its own search path.
		return filepath.Abs(chosen)
	}
	for _, dir := range dirs {
		for _, path := range []string{filepath.Join(dir, "cuda", libraryName), filepath.Join(dir, libraryName)} {
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("ONNX Runtime's %s is not in %s; run make libs in the checkout, install askproxy again, or set %s to its path",
		libraryName, strings.Join(dirs, " or "), libraryVariable)
}

func libraryDirs() []string {
	var dirs []string
	if program, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Join(filepath.Dir(program), "..", "lib", "askproxy"))
	}
	// Under -trimpath the name is relative, and would load code from the working directory.
	if _, source, _, _ := runtime.Caller(0); filepath.IsAbs(source) {
		dirs = append(dirs, filepath.Join(filepath.Dir(source), "lib"))
	}
	return dirs
}
