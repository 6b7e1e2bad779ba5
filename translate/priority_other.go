//go:build !linux

package translate

// lowerPriority does nothing: elsewhere a priority is the whole process's.
func lowerPriority() {}
