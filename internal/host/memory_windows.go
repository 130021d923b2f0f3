package host

import (
	"math"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

var globalMemoryStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

// memoryStatus is MEMORYSTATUSEX.
type memoryStatus struct {
	length, _        uint32
	totalPhysical, _ uint64
	// totalCommit is the system's commit limit or the process's, whichever is less.
	totalCommit, freeCommit uint64
	_, freeVirtual, _       uint64
}

func readMemoryStatus() (status memoryStatus, ok bool) {
	status.length = uint32(unsafe.Sizeof(status))
	result, _, _ := globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&status)))
	return status, result != 0
}

func allowedMemory() uint64 {
	status, ok := readMemoryStatus()
	if !ok {
		return unknownMemory
	}
	return min(status.totalPhysical, status.totalCommit, jobLimit())
}

// jobLimit is the limit of the job object that this process is in, as in a container.
func jobLimit() uint64 {
	limit, job := uint64(math.MaxUint64), new(windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION)
	// The call takes a uintptr, so job must not be on a stack that can move.
	var pin runtime.Pinner
	pin.Pin(job)
	defer pin.Unpin()
	if windows.QueryInformationJobObject(0, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(job)), uint32(unsafe.Sizeof(*job)), nil) != nil {
		return limit
	}
	if job.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_PROCESS_MEMORY != 0 {
		limit = uint64(job.ProcessMemoryLimit)
	}
	if job.BasicLimitInformation.LimitFlags&windows.JOB_OBJECT_LIMIT_JOB_MEMORY != 0 {
		limit = min(limit, uint64(job.JobMemoryLimit))
	}
	return limit
}

// CanGrow reports whether the system would give Go's heap that many more bytes.
func CanGrow(bytes int64) bool {
	status, ok := readMemoryStatus()
	return !ok || uint64(bytes) < min(status.freeCommit, status.freeVirtual)
}
