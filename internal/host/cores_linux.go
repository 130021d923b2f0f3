package host

import (
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

func physicalCores() int {
	var allowed unix.CPUSet
	if unix.SchedGetaffinity(0, &allowed) != nil {
		return runtime.NumCPU()
	}
	return coresOf(os.DirFS("/"), &allowed)
}

// coresOf counts the cores that a set of logical processors lie on. A cpuset may
// have one thread of each core, or both threads of half as many.
func coresOf(root fs.FS, processors *unix.CPUSet) int {
	cores := map[string]bool{}
	for processor, left := 0, processors.Count(); left > 0; processor++ {
		if !processors.IsSet(processor) {
			continue
		}
		left--
		core := fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", processor)
		if siblings, err := fs.ReadFile(root, core); err == nil {
			core = string(siblings)
		}
		cores[core] = true
	}
	return len(cores)
}
