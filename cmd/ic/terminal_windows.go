package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes asks a console to act on escape sequences, rather than show them,
// and reports whether it will. Consoles before Windows 10 refuse.
func enableEscapes(file *os.File) bool {
	if file == os.Stdin {
		return true // where the same bit means echo
	}
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
