package host

import "golang.org/x/sys/unix"

func allowedMemory() int64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return 4 << 30
	}
	return int64(bytes)
}
