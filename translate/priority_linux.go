package translate

import "golang.org/x/sys/unix"

// lowerPriority gives the calling thread about a tenth of a core that a normal one wants too.
func lowerPriority() {
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), 10) // fails only if the priority is lower already
}
