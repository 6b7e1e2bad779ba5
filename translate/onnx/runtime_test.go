package onnx

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	ort "github.com/yalue/onnxruntime_go"
)

func TestLoad(t *testing.T) {
	for range 2 {
		if err := Load(); err != nil {
			t.Fatal(err)
		}
	}
	if !ort.IsInitialized() || os.Getenv("ORT_DISABLE_TELEMETRY") != "1" {
		t.Error("the runtime is not initialised with its telemetry off")
	}
}

func TestFindLibrary(t *testing.T) {
	empty, full := t.TempDir(), t.TempDir()
	library := filepath.Join(full, libraryName)
	if err := os.WriteFile(library, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Chdir(full)
	for name, c := range map[string]struct {
		chosen  string
		dirs    []string
		mention string // of the error, if one is wanted
	}{
		"in a later folder":       {dirs: []string{empty, full}},
		"chosen by a bare name":   {chosen: libraryName},
		"nowhere":                 {dirs: []string{empty}, mention: empty},
		"chosen but missing":      {chosen: "gone.so", dirs: []string{full}, mention: "ASKPROXY_ONNXRUNTIME=gone.so"},
		"a folder chosen instead": {chosen: full, mention: "is not a file"},
	} {
		path, err := findLibrary(c.chosen, c.dirs)
		if c.mention == "" && path != library || c.mention != "" && (err == nil || !strings.Contains(err.Error(), c.mention)) {
			t.Errorf("%s: got %q, %v", name, path, err)
		}
	}
}
