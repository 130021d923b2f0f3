// Package crew schedules resumable jobs on a fixed number of workers.
//
// The goroutine that owns a run is one of them, and its job is the root of a tree:
// any job may start others, and wait for what they produce. Jobs run in short
// turns, and meet only between turns. A worker that has nothing to run parks, and
// only while one is parked do jobs look for work to hand out.
package crew

import (
	"slices"
	"sync"
	"sync/atomic"
)

// Job is work that runs a turn at a time, on any one worker.
type Job[Item any] interface {
	// Turn runs a little way, in at most maxBytes of memory.
	Turn(maxBytes int64) Report[Item]
	// Close frees the job. No turn is running, and the crew is not locked.
	Close()
}

// Report is how a turn went.
type Report[Item any] struct {
	// Items are what it produced for the job that started it.
	Items []Item
	// ItemBytes is the memory that they take.
	ItemBytes int64
	Ended     bool
	// Awaits is the task that must produce something, or end, before the next turn.
	Awaits *Task[Item]
	// Work is all that the job has done, and Bytes all the memory that it holds.
	Work  uint64
	Bytes int64
}

// Task is a job in a crew's hands.
type Task[Item any] struct {
	job                Job[Item]
	last               Report[Item] // with the items not yet taken
	running, cancelled bool
}

const (
	// turnsAhead is how many turns each worker may take after the root's last, so
	// that a run which nobody is running soon stands still.
	turnsAhead = 256
	// tasksEach is how many tasks there may be for each worker.
	tasksEach = 128
)

// Crew is safe for concurrent use, but only the owner may call Check, Help, Assist and Close.
type Crew[Item any] struct {
	size     int
	maxBytes int64
	hungry   atomic.Bool

	mutex              sync.Mutex
	forWorkers, forOne sync.Cond // forOne is the owner's
	root               Task[Item]
	tasks              []*Task[Item]
	started, parked    int
	ownerParked        bool
	turns              int
	bytes, peakBytes   int64
	closed             bool
	workers            sync.WaitGroup
}

// New returns a crew of size workers, which share maxBytes. It starts each when
// there is first something for it to do.
func New[Item any](size int, maxBytes int64) *Crew[Item] {
	c := &Crew[Item]{size: size, maxBytes: maxBytes, started: 1}
	c.forWorkers.L, c.forOne.L = &c.mutex, &c.mutex
	c.hungry.Store(true)
	return c
}

// Hungry reports whether a worker has nothing to do.
func (c *Crew[Item]) Hungry() bool { return c.hungry.Load() }

// MostItemBytes is how far a job may run ahead of the one that takes its items.
func (c *Crew[Item]) MostItemBytes() int64 { return max(1, min(16<<20, c.maxBytes/int64(16*c.size))) }

// Start hands the crew a job.
func (c *Crew[Item]) Start(job Job[Item]) *Task[Item] {
	c.mutex.Lock()
	defer c.unlock()
	task := &Task[Item]{job: job}
	c.tasks = append(c.tasks, task)
	return task
}

// Take returns the items that a task has produced since the last call, whether
// it has ended, and the work that it and the tasks that it awaits have done.
func (c *Crew[Item]) Take(task *Task[Item]) (items []Item, ended bool, work uint64) {
	c.mutex.Lock()
	defer c.unlock()
	c.bytes -= task.last.ItemBytes
	items, task.last.Items, task.last.ItemBytes = task.last.Items, nil, 0
	for awaited := task; awaited != nil; awaited = awaited.last.Awaits {
		work += awaited.last.Work
	}
	return items, task.last.Ended, work
}

// Cancel ends a task, whose job is closed now or after its turn.
func (c *Crew[Item]) Cancel(task *Task[Item]) {
	c.mutex.Lock()
	task.cancelled = true
	idle := !task.running && c.remove(task)
	if c.unlock(); idle {
		task.job.Close()
	}
}

// Check tells the crew that the root is running, and holds bytes. It returns the
// most that the root may hold.
func (c *Crew[Item]) Check(bytes int64) (maxBytes int64) {
	c.mutex.Lock()
	defer c.unlock()
	c.turns = turnsAhead * c.size
	c.record(&c.root, Report[Item]{Bytes: bytes})
	return c.allowance(&c.root)
}

// Help spends a short while towards a task that the root awaits: it runs a turn
// of some task, or parks.
func (c *Crew[Item]) Help(awaited *Task[Item]) {
	c.mutex.Lock()
	defer c.unlock()
	c.root.last.Awaits, c.turns = awaited, turnsAhead*c.size
	if awaited.ready() {
		return
	}
	if task := c.pick(nil); task != nil {
		c.runTurn(task)
		return
	}
	c.ownerParked = true
	c.updateHunger()
	c.forOne.Wait()
	c.ownerParked = false
}

// Assist runs a turn of some task that no worker has taken, if there is one.
func (c *Crew[Item]) Assist() {
	c.mutex.Lock()
	defer c.unlock()
	if task := c.pick(nil); task != nil {
		c.runTurn(task)
	}
}

// PeakBytes is the most memory that the tasks other than the root held together.
func (c *Crew[Item]) PeakBytes() int64 {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.peakBytes
}

// Close waits for the workers to end. Every task of the root's must be cancelled.
func (c *Crew[Item]) Close() {
	c.mutex.Lock()
	c.closed = true
	c.forWorkers.Broadcast()
	c.mutex.Unlock()
	c.workers.Wait()
}

func (t *Task[Item]) ready() bool { return t.last.Ended || t.cancelled || len(t.last.Items) > 0 }

func (c *Crew[Item]) runnable(t *Task[Item]) bool {
	return !t.running && !t.last.Ended && t.last.ItemBytes < c.MostItemBytes() &&
		(t.last.Awaits == nil || t.last.Awaits.ready())
}

// pick prefers the task that the root is waiting on, so that work which may be
// dropped never holds up work that counts; then the one whose memory is warm.
func (c *Crew[Item]) pick(previous *Task[Item]) *Task[Item] {
	if c.turns <= 0 || c.closed {
		return nil
	}
	for task := c.root.last.Awaits; task != nil && !task.cancelled; task = task.last.Awaits {
		if c.runnable(task) {
			return task
		}
	}
	if previous != nil && c.runnable(previous) && !previous.cancelled {
		return previous
	}
	if i := slices.IndexFunc(c.tasks, c.runnable); i >= 0 {
		return c.tasks[i]
	}
	return nil
}

// unlock first wakes, or starts, a worker if there is a task that nobody runs.
func (c *Crew[Item]) unlock() {
	if c.pick(nil) != nil {
		switch {
		case c.parked > 0:
			c.forWorkers.Signal()
		case c.ownerParked:
			c.forOne.Signal()
		case c.started < c.size:
			c.started++
			c.workers.Go(c.work)
		}
	}
	c.updateHunger()
	c.mutex.Unlock()
}

func (c *Crew[Item]) updateHunger() {
	idle := c.parked > 0 || c.ownerParked || c.started < c.size
	if hungry := idle && len(c.tasks) < tasksEach*c.size && c.pick(nil) == nil; hungry != c.hungry.Load() {
		c.hungry.Store(hungry)
	}
}

func (c *Crew[Item]) work() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for task := (*Task[Item])(nil); !c.closed; {
		if task = c.pick(task); task != nil {
			c.runTurn(task)
			continue
		}
		c.parked++
		c.updateHunger()
		c.forWorkers.Wait()
		c.parked--
	}
}

// runTurn unlocks the crew for the length of the turn.
func (c *Crew[Item]) runTurn(task *Task[Item]) {
	task.running = true
	c.turns--
	maxBytes := c.allowance(task)
	c.unlock()
	report := task.job.Turn(maxBytes)
	c.mutex.Lock()
	task.running = false
	c.record(task, report)
	// The owner must look at its clock now and then, whatever happens.
	const turnsBetweenLooks = 16
	if c.ownerParked && (c.root.last.Awaits.ready() || c.turns%turnsBetweenLooks == 0) {
		c.forOne.Signal()
	}
	if task.cancelled && c.remove(task) {
		c.unlock()
		task.job.Close()
		c.mutex.Lock()
	}
}

func (c *Crew[Item]) record(task *Task[Item], report Report[Item]) {
	c.bytes += report.Bytes - task.last.Bytes + report.ItemBytes
	report.ItemBytes += task.last.ItemBytes
	if len(task.last.Items) > 0 {
		report.Items = append(task.last.Items, report.Items...)
	}
	task.last = report
	c.peakBytes = max(c.peakBytes, c.bytes-c.root.last.Bytes)
}

// allowance is what a task holds, and a share of what is free that is small
// enough for all the workers to take theirs at once.
func (c *Crew[Item]) allowance(task *Task[Item]) int64 {
	return max(1, task.last.Bytes+(c.maxBytes-c.bytes)/int64(c.size))
}

func (c *Crew[Item]) remove(task *Task[Item]) bool {
	i := slices.Index(c.tasks, task)
	if i >= 0 {
		c.tasks = slices.Delete(c.tasks, i, i+1)
		c.bytes -= task.last.Bytes + task.last.ItemBytes
	}
	return i >= 0
}
