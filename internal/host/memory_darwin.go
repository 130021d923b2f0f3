package host

import "golang.org/x/sys/unix"

func allowedMemory() uint64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return unknownMemory
	}
	return bytes
}
