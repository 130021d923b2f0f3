package main

import (
	"errors"
	"syscall"
)

func surviveClosedPipe() {}

func isClosedPipe(err error) bool { return errors.Is(err, syscall.EPIPE) }
