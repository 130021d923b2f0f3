//go:build !unix

package main

import "os"

// peakResident is 0: this system does not report a finished process's memory.
func peakResident(*os.ProcessState) int64 { return 0 }
