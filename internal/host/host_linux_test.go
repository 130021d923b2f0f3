package host

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"
)

func files(texts map[string]string) fstest.MapFS {
	root := fstest.MapFS{}
	for name, text := range texts {
		root[name] = &fstest.MapFile{Data: []byte(text + "\n")}
	}
	return root
}

func TestTheTightestControlGroupCounts(t *testing.T) {
	const unified, mount = "0::/outer/inner", "sys/fs/cgroup/"
	for want, texts := range map[uint64]map[string]string{
		math.MaxInt64: {"proc/self/cgroup": unified, mount + "outer/inner/memory.max": "max", mount + "outer/inner/memory.high": "max"},
		100:           {"proc/self/cgroup": unified, mount + "outer/inner/memory.max": "900", mount + "outer/inner/memory.high": "100"},
		200:           {"proc/self/cgroup": unified, mount + "outer/inner/memory.max": "900", mount + "outer/memory.high": "200"},
		300:           {"proc/self/cgroup": "0::/", mount + "memory.max": "300"},
		400:           {"proc/self/cgroup": "5:cpu:/a\n4:memory:/b\n0::/", mount + "memory/b/memory.limit_in_bytes": "400"},
	} {
		assert.Equal(t, want, cgroupLimit(files(texts)))
	}
}

func TestCoresAreThoseOfTheCpuset(t *testing.T) {
	// Four cores, whose threads are the processors n and n+4.
	topology := map[string]string{}
	for processor := range 8 {
		name := fmt.Sprintf("sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", processor)
		topology[name] = fmt.Sprintf("%d,%d", processor%4, processor%4+4)
	}
	for _, c := range []struct {
		processors []int
		cores      int
	}{{[]int{0, 1, 2, 3, 4, 5, 6, 7}, 4}, {[]int{0, 1, 2, 3}, 4}, {[]int{1, 5}, 1}, {[]int{2, 3, 6}, 2}, {[]int{20, 21}, 2}} {
		var set unix.CPUSet
		for _, processor := range c.processors {
			set.Set(processor)
		}
		assert.Equal(t, c.cores, coresOf(files(topology), &set), c.processors)
	}
}

func TestOnlyWhatCanBeMappedCanBeHad(t *testing.T) {
	assert.True(t, CanGrow(1<<20))
	assert.False(t, CanGrow(1<<60))
}
