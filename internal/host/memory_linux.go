package host

import (
	"io/fs"
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func allowedMemory() uint64 {
	allowed := uint64(unknownMemory)
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) == nil {
		allowed = uint64(info.Totalram) * uint64(info.Unit)
	}
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_DATA, &limit) == nil {
		allowed = min(allowed, limit.Cur)
	}
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64 {
		// Go reserves over a gigabyte of addresses for itself, and dies if it cannot
		// have more. A run takes half of our answer, so this leaves a third of the rest.
		const least = 16 << 20
		allowed = min(allowed, limit.Cur, max((limit.Cur-min(mappedBytes(), limit.Cur))/3*4, least))
	}
	return min(allowed, cgroupLimit(os.DirFS("/")))
}

// mappedBytes is the address space that the process has already, or 0.
func mappedBytes() uint64 {
	statistics, _ := os.ReadFile("/proc/self/statm")
	first, _, _ := strings.Cut(string(statistics), " ")
	pages, _ := strconv.ParseUint(first, 10, 64)
	return pages * uint64(os.Getpagesize())
}

// cgroupLimit is the tightest limit on this process's control group and those
// above it, in either version of the interface. Past memory.high a process is not
// killed, but it is slowed to a crawl.
func cgroupLimit(root fs.FS) uint64 {
	limit := uint64(math.MaxInt64)
	groups, _ := fs.ReadFile(root, "proc/self/cgroup")
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, group, _ := strings.Cut(rest, ":")
		mount, files := "sys/fs/cgroup", []string{"memory.max", "memory.high"}
		if controllers == "memory" {
			mount, files = "sys/fs/cgroup/memory", []string{"memory.limit_in_bytes"}
		} else if controllers != "" {
			continue
		}
		for group = path.Join("/", group); ; group = path.Dir(group) {
			for _, file := range files {
				text, _ := fs.ReadFile(root, path.Join(mount, group, file))
				if bytes, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
					limit = min(limit, bytes)
				}
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}
