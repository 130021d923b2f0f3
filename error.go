package ic

import (
	"github.com/ic/ic/parse"
	"github.com/ic/ic/reduce"
)

// Error is a fault in a program, found before or during its run, or a warning
// about it.
type Error struct {
	File string
	// Line and Column count from 1, the latter in characters. Both are 0 for a
	// fault of the whole file.
	Line, Column  int
	Message, Hint string
	// Excerpt is two lines with no final newline: the source line, clipped if it
	// is long, and a caret under the place. It is empty if Line is 0.
	Excerpt string
	// Incomplete says that the input ended inside a term, so more could mend it.
	Incomplete bool
}

// Error is "FILE:LINE:COL: message", without the parts that are unknown.
func (e *Error) Error() string { return (*parse.Error)(e).Error() }

// exported makes an [*Error] of the fault in an error from the packages below.
func exported(err error) error {
	switch err := err.(type) {
	case *parse.Error:
		return (*Error)(err)
	case *reduce.HostError:
		return &reduce.HostError{At: exported(err.At), Cause: err.Cause}
	}
	return err
}
