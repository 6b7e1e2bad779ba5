//go:build !linux

package wire

import "syscall"

func receive(fd int, p []byte) (int, error) { return syscall.Read(fd, p) }

func (*socket) send(fd int, p []byte) (int, error) { return syscall.Write(fd, p) }

// hasHungUp cannot be told without reading.
func hasHungUp(int) bool { return false }
