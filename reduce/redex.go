package reduce

import "github.com/ic/ic/ic32"

// Rule names a rule by the two nodes that meet in it. A few have only one.
type Rule struct{ Outer, Inner string }

// String is the rule's name, such as APP-LAM.
func (r Rule) String() string {
	if r.Inner == "" {
		return r.Outer
	}
	return r.Outer + "-" + r.Inner
}

// Redex is a rule that is due.
type Redex struct {
	Rule Rule
	// Term is the wide word of the outer node, or for a dup of its variable.
	Term uint64
}

// Redex reads the rule that is due off the head and the top frame of a reducer
// that has paused. There is none while it counts the work of a task.
func (r *Reducer[W]) Redex() Redex {
	if ic32.KindOf(r.head) == ic32.Tmp && ic32.KindOf(r.read(ic32.Val(r.head)+1)) == ic32.Num {
		return Redex{}
	}
	view := r.View()
	head, frame := view.Resolve(ic32.Convert[uint64](r.head)), ic32.Convert[uint64](r.Stack[r.Top-1])
	rule := Rule{ic32.KindOf(frame).String(), ic32.KindOf(head).String()}
	switch inner := ic32.KindOf(head); {
	case inner == ic32.Call, ic32.KindOf(frame) == ic32.Ret && ic32.KindOf(r.head) != ic32.Cell:
		return Redex{Rule{Outer: "REF"}, head}
	case ic32.KindOf(r.head) == ic32.Inc && frame == holeWord:
		return Redex{Rule{Outer: "INC"}, head}
	case ic32.KindOf(r.head) == ic32.Cell, ic32.KindOf(frame) == ic32.Cell, frame == holeWord:
		return Redex{Rule{Outer: "READ"}, head}
	case inner == ic32.Clo:
		rule.Inner = "LAM"
	}
	switch ic32.KindOf(frame) {
	case ic32.Op:
		if operator := ic32.OperatorOf(frame); operator > ic32.Ge {
			rule.Outer = [...]string{"EQL", "AND", "OR"}[operator-ic32.Equal]
		}
	case ic32.Case:
		if r.wide.isUse(view.At(ic32.Val(frame) + 1)) {
			rule.Outer = "USE"
			if inner := ic32.KindOf(head); inner != ic32.Sup && inner != ic32.Era && inner != ic32.Inc {
				rule.Inner = "VAL"
			}
		}
	}
	return Redex{rule, frame}
}
