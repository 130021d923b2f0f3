package deep_test

import (
	"runtime/debug"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ic/ic/internal/deep"
)

func count(stack *deep.Stack, levels int) (counted int) {
	if stack.Full() {
		stack.Extend(func() { counted = count(stack, levels) })
		return counted
	}
	defer stack.Enter().Leave()
	if levels == 0 {
		return 0
	}
	return 1 + count(stack, levels-1)
}

func TestRecursionOutgrowsOneGoroutine(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(4 << 20))
	var stack deep.Stack
	assert.Equal(t, 200_000, count(&stack, 200_000))
	assert.Zero(t, stack)
}
