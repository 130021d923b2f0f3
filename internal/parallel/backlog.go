package parallel

import (
	"slices"
	"sync"

	"github.com/ic/ic/ic32"
)

// task locates the wrapper of a task.
type task struct {
	node ic32.Loc
	// operand says that the term is wanted in weak head normal form, not in full.
	operand bool
}

// backlog is the tasks of one heap that no helper has in hand.
type backlog struct {
	mutex sync.Mutex
	ready []task
	// later is those that could not go on when they were last tried.
	later   []task
	remotes []*remote
	// reached is the highest count reported so far, with the work of any remote task
	// that the owner was waiting for.
	reached uint64
}

func (b *backlog) push(t task) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.ready = append(b.ready, t)
}

func (b *backlog) pop() (t task, found bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if found = len(b.ready) > 0; found {
		t, b.ready = b.ready[0], b.ready[1:]
	}
	return t, found
}

func (b *backlog) readyCount() int {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return len(b.ready)
}

func (b *backlog) postpone(t task) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.later = append(b.later, t)
}

func (b *backlog) retryPostponed() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.ready, b.later = append(b.ready, b.later...), nil
}

func (b *backlog) addRemote(r *remote) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.remotes = append(b.remotes, r)
}

// findRemote returns the first remote task that fits, or nil.
func (b *backlog) findRemote(fits func(*remote) bool) *remote {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if i := slices.IndexFunc(b.remotes, fits); i >= 0 {
		return b.remotes[i]
	}
	return nil
}

// dropRemotes stops the remote tasks. Each then comes to the term that it began as.
func (b *backlog) dropRemotes() {
	for _, r := range b.remotes {
		r.drop()
	}
}

// collected follows the tasks through a collection, and drops those that nothing
// reaches any more. No helper is running.
func (b *backlog) collected(moved func(ic32.Loc) (ic32.Loc, bool)) {
	follow := func(tasks []task) []task {
		kept := tasks[:0]
		for _, t := range tasks {
			if node, live := moved(t.node); live {
				kept = append(kept, task{node, t.operand})
			}
		}
		return kept
	}
	b.ready, b.later = follow(b.ready), follow(b.later)
	b.remotes = slices.DeleteFunc(b.remotes, func(r *remote) bool {
		var live bool
		if r.node, live = moved(r.node); !live {
			r.drop()
		}
		return !live
	})
}
