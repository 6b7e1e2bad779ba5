package wire

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls cannot block, so they need not tell Go's scheduler, which would wake its monitor thread on every
// round trip. One write in each so many bytes does: that thread is what keeps a long stream from starving other connections.
const untoldBytes = 1 << 20

func receive(fd int, p []byte) (int, error) {
	n, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM,
		uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), 0, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func (s *socket) send(fd int, p []byte) (int, error) {
	if s.untold += len(p); s.untold >= untoldBytes {
		s.untold = 0
		return unix.Write(fd, p)
	}
	n, _, errno := unix.RawSyscall6(unix.SYS_SENDTO,
		uintptr(fd), uintptr(unsafe.Pointer(unsafe.SliceData(p))), uintptr(len(p)), unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0, errno
	}
	return int(n), nil
}

func hasHungUp(fd int) bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0)
	return n > 0
}
