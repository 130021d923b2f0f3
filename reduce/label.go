package reduce

import (
	"fmt"

	"github.com/ic/ic/ic32"
)

// dsuNum gives a superposition the label that has been computed for it:
//
//	&(n){a,b}
//	--------- DSU-NUM
//	&n{a,b}
func (x *extended) dsuNum(frame uint64, label uint32) Status {
	if label >= ic32.WrittenLabels {
		return x.labelTooLarge(frame, label)
	}
	if !x.Fire(ic32.DsuNum) {
		return Paused
	}
	return x.give(ic32.MakeLabelled[uint64](ic32.Sup, label, ic32.Val(frame)+1))
}

// dduNum does the same for a dup:
//
//	! x&(n) = v; b
//	-------------------------- DDU-NUM
//	! &n{x0,x1} = v; (b x0 x1)
func (x *extended) dduNum(frame uint64, label uint32) Status {
	if label >= ic32.WrittenLabels {
		return x.labelTooLarge(frame, label)
	}
	if !x.Fire(ic32.DduNum) {
		return Paused
	}
	node := x.words(frame)
	left, right := x.Dup(label, node[1])
	return x.give(x.app(x.app(node[2], left), right))
}

func (x *extended) labelTooLarge(site uint64, label uint32) Status {
	return x.failAt(ic32.Ext(site), fmt.Sprintf("the label %d is too large", label),
		fmt.Sprintf("labels go up to %d", ic32.WrittenLabels-1))
}
