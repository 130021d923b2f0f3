package ic

import (
	"unsafe"

	"github.com/ic/ic/reduce"
)

// Value and reduce.Data have the same fields, but Go converts no recursive type to
// another. So that a large value need not be copied, the same memory is read as
// either. A test checks that the two layouts are one.

func asData(values []Value) []reduce.Data { return *(*[]reduce.Data)(unsafe.Pointer(&values)) }

func asValues(data []reduce.Data) []Value { return *(*[]Value)(unsafe.Pointer(&data)) }

func (v Value) data() reduce.Data { return *(*reduce.Data)(unsafe.Pointer(&v)) }

func valueOf(data reduce.Data) Value { return *(*Value)(unsafe.Pointer(&data)) }
