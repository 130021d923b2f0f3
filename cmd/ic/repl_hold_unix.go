//go:build linux || darwin

package main

import "golang.org/x/sys/unix"

// holdInput makes a terminal keep what arrives between two prompts just as it is.
// In its usual mode it would echo the rest of a paste, and cut each long line.
func holdInput(terminal int) (restore func(), err error) {
	usual, err := unix.IoctlGetTermios(terminal, getTermios)
	if err != nil {
		return nil, err
	}
	held := *usual
	held.Iflag &^= unix.ICRNL
	held.Lflag &^= unix.ICANON | unix.ECHO | unix.IEXTEN
	return func() { unix.IoctlSetTermios(terminal, setTermios, usual) }, unix.IoctlSetTermios(terminal, setTermios, &held)
}
