package parallel

import (
	"runtime"

	"github.com/ic/ic/ic32"
	"github.com/ic/ic/reduce"
)

// helper is a worker that reduces tasks in another's heap.
type helper[W ic32.Word] struct {
	*reduce.Reducer[W]
	space   *space[W]
	session *session[W]

	task task // in hand
	// earlier is the work that the task had when the helper's own count was startWork.
	earlier, startWork uint64

	tasks          uint64
	turnAt, lookAt uint64 // efforts
}

// spawn starts a worker on each idle core, for as long as there are tasks. The one
// who spawns is the owner or a helper, and session is the one that it is in, if any.
// It gives up once trying tasks has cost as much as packing a large one.
func (s *space[W]) spawn(by *reduce.Reducer[W], session *session[W]) (cost uint64) {
	for cost < costPerPackedWord*uint64(s.mostPacked()) && s.readyCount() > 0 && s.takeCore() {
		if !s.inPlace {
			spawned, read := s.spawnRemote()
			if cost += read; !spawned {
				s.freeCore()
			}
			continue
		}
		if session == nil {
			session = s.open()
		}
		if session == nil || !s.spawnHelper(by, session) {
			s.freeCore()
			break
		}
	}
	return cost
}

func (s *space[W]) spawnHelper(by *reduce.Reducer[W], session *session[W]) bool {
	settings := s.taskSettings(by)
	settings.Concurrent = true
	h := &helper[W]{Reducer: by.Twin(settings), space: s, session: session, turnAt: s.Turn}
	h.Words, h.Static, h.MaxBytes = by.Words, by.Static, s.maxBytes.Load()/int64(2*s.Workers)
	if !h.takeTask() {
		h.Close()
		return false
	}
	session.running.Add(1)
	session.helpers.Go(h.work)
	return true
}

// taskSettings are for a reducer that does some of another's work.
func (s *space[W]) taskSettings(of *reduce.Reducer[W]) reduce.Settings {
	return reduce.Settings{
		Context: of.Context, Stepwise: of.Stepwise, Freeze: of.Freeze, CopyStuck: of.CopyStuck,
		Speculative: true, StopAtBranch: s.collapsing, StopAtVariable: !s.scoped,
	}
}

// takeTask claims the next task that is ready, if the session has room for it.
func (h *helper[W]) takeTask() bool {
	if h.session.closing.Load() || !h.makeRoom() {
		return false
	}
	for {
		var found bool
		if h.task, found = h.space.pop(); !found {
			return false
		}
		if term, work, claimed := h.Claim(h.task.node); claimed {
			h.earlier, h.startWork = work, h.Work()
			h.Begin(term)
			h.tasks++
			return true
		}
	}
}

func (h *helper[W]) makeRoom() bool {
	return h.GrowStack(h.session.maxStack) && h.session.allocate(h.Reducer, 0)
}

func (h *helper[W]) taskWork() uint64 { return h.earlier + h.Work() - h.startWork }

// release gives up the task in hand, as it stands. There must be room to suspend it.
func (h *helper[W]) release() { h.Release(h.task.node, h.Suspend(), h.taskWork()) }

// ending is why a helper stopped reducing a task.
type ending uint8

const (
	done        ending = iota // it is finished, or the rest is for the owner
	blocked                   // on another worker
	interrupted               // the session is closing, or the core is wanted back
	moved                     // it has become a remote task, which has the helper's core
)

// work is a helper's goroutine.
func (h *helper[W]) work() {
	s, session := h.space, h.session
	defer func() {
		session.running.Add(-1)
		s.wakeOwner()
	}()
	end := h.reduceTask()
	for ; end != moved; end = h.reduceTask() {
		if !session.allocate(h.Reducer, h.WordsToSuspend()) {
			h.leaveToOwner()
			return
		}
		if h.release(); end == blocked {
			s.postpone(h.task)
		} else if end == interrupted {
			s.push(h.task)
		}
		if !h.mayGoOn() || !h.takeTask() {
			s.freeCore()
			break
		}
	}
	h.report()
	h.Close()
}

// leaveToOwner closes the session, and keeps the task and the core until the recall.
func (h *helper[W]) leaveToOwner() {
	h.report()
	h.session.closing.Store(true)
	h.session.mutex.Lock()
	defer h.session.mutex.Unlock()
	h.session.interrupted = append(h.session.interrupted, h)
}

func (h *helper[W]) report() {
	h.session.effort.Add(h.Effort())
	h.session.tasks.Add(h.tasks)
}

// mayGoOn reports whether the helper is still wanted. Once a turn it lets the owner
// see whether it is still blocked.
func (h *helper[W]) mayGoOn() bool {
	// Sessions end regularly. Until then the helpers' work does not count against the
	// step limit, and they would run on while the machine is paused.
	const mostTurns, tasksToJudge = 256, 256
	s, effort := h.space, h.Effort()
	if effort >= mostTurns*s.Turn || h.tasks >= tasksToJudge && !s.worthwhile(effort, h.tasks) {
		h.session.closing.Store(true)
	}
	if effort >= h.turnAt {
		h.turnAt = effort + s.Turn
		s.wakeOwner()
		runtime.Gosched()
	}
	return !h.session.closing.Load() && s.idle.Load() >= 0
}

// reduceTask takes the task in hand to its head and then, unless its children become
// tasks, on to its normal form.
func (h *helper[W]) reduceTask() ending {
	s, start := h.space, h.Effort()
	onTrial, headFound, spun := true, false, 0
	h.Grant(s.trial())
	for {
		var status reduce.Status
		if headFound {
			status = h.Normalize()
		} else {
			status = h.Whnf(!h.task.operand)
		}
		switch status {
		case reduce.Finished:
			if headFound || h.task.operand {
				return done
			}
			if s.offerChildren(h.Reducer, *h.Focus()) {
				s.spawn(h.Reducer, h.session)
				return done
			}
			headFound = true
			h.Aim(h.Root, 0)
		case reduce.Blocked:
			if spun++; spun > spins {
				return blocked
			}
		case reduce.NeedsRoom:
			if !h.GrowStack(h.session.maxStack) {
				return done
			}
			if !h.session.allocate(h.Reducer, 0) {
				return interrupted
			}
		case reduce.NeedsCode:
			h.session.closeForNewCode()
			return interrupted
		case reduce.Paused:
			if onTrial && !s.shortTasks.Load() && h.moveOut() {
				return moved
			}
			if s.paysForMove(h.Effort() - start) {
				s.shortTasks.Store(false)
			}
			if !h.mayGoOn() {
				return interrupted
			}
			h.shareWork()
			onTrial, spun = false, 0
			h.Grant(s.Turn)
		case reduce.Yielded:
		default:
			return done
		}
	}
}

// shareWork gives the idle cores some of the helper's work.
func (h *helper[W]) shareWork() {
	if s := h.space; s.hasIdleCore() && h.Effort() >= h.lookAt {
		if s.spawn(h.Reducer, h.session); s.hasIdleCore() {
			h.lookAt = h.Effort() + s.workToPayFor(s.offerTerms(h.Reducer))
			s.spawn(h.Reducer, h.session)
		}
	}
}

// moveOut makes the task in hand a remote one, if it is closed. One that shared a few
// dups when it was claimed may well have used them up by now.
func (h *helper[W]) moveOut() bool {
	if !h.space.mayHaveRemotes(h.Reducer) || !h.session.allocate(h.Reducer, h.WordsToSuspend()) {
		return false
	}
	p, _ := pack(h.Reducer, h.Suspend(), h.taskWork(), h.space.mostPacked())
	if p != nil {
		h.space.startRemote(h.Reducer, h.task, p)
	}
	return p != nil
}
