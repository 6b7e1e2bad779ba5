package rig

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// HAProxy is the one that make test-tools sets up, with the configuration that config returns for an address.
func HAProxy(config func(listen string) string) Program {
	cache, _ := os.UserCacheDir() // without one, the program is not found when it is started
	return Program{"HAProxy", func(listen string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(cache, "askproxy", "test-tools", "haproxy"), "-db", "-f", "/dev/stdin")
		cmd.Stdin = strings.NewReader(config(listen))
		return cmd
	}}
}
