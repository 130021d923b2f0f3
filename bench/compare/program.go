package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// A program is a file to time, with what its opening comments declare.
type program struct {
	name, file string
	flags      []string // "// flags:", for both sides
	result     string   // "// result:", once for each line of output
	lines      uint64   // "// lines:", for an output too long to spell out
	work       uint64   // "// work:"
}

func loadProgram(file string) (program, error) {
	source, err := os.ReadFile(file)
	if err != nil {
		return program{}, err
	}
	return parseProgram(file, string(source))
}

func parseProgram(file, source string) (program, error) {
	p := program{name: programName(file), file: file}
	for line := range strings.Lines(source) {
		comment, isComment := strings.CutPrefix(line, "//")
		if !isComment {
			break
		}
		key, value, _ := strings.Cut(strings.TrimSpace(comment), ": ")
		var err error
		switch key {
		case "flags":
			p.flags = strings.Fields(value)
		case "result":
			p.result += value + "\n"
		case "lines":
			p.lines, err = strconv.ParseUint(value, 10, 64)
		case "work":
			p.work, err = strconv.ParseUint(value, 10, 64)
		}
		if err != nil {
			return p, fmt.Errorf("%s: %s: %w", file, key, err)
		}
	}
	return p, nil
}

// programName is the file's stem, or its folder's name if the stem is "main",
// as it is throughout HVM4's benchmarks.
func programName(file string) string {
	stem := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	if folder := filepath.Dir(file); stem == "main" && folder != "." {
		return filepath.Base(folder)
	}
	return stem
}
