package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// A test that expects this text must be rejected, with status 1.
const rejection = "PARSE_ERROR"

// A test is a program and what its trailing comment lines expect of it.
type test struct {
	file  string
	flags []string
	want  string // without final newlines
}

// loadTests reads every test of a folder. A name that starts with an
// underscore is a library that tests include.
func loadTests(folder fs.FS) ([]test, error) {
	files, err := fs.Glob(folder, "[^_]*.hvm4")
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("no .hvm4 tests here")
	}
	tests := make([]test, len(files))
	for i, file := range files {
		source, err := fs.ReadFile(folder, file)
		if err != nil {
			return nil, err
		}
		if tests[i], err = parseTest(file, string(source)); err != nil {
			return nil, err
		}
	}
	return tests, nil
}

// parseTest follows the suite's conventions: a test collapses unless an
// expected line starts with "//!", and a collapse_ or enum_ test takes only as
// many results as it expects.
func parseTest(file, source string) (test, error) {
	var want []string
	collapses := true
	for _, line := range slices.Backward(slices.Collect(strings.Lines(source))) {
		text, isComment := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "//")
		if !isComment {
			break
		}
		text, marked := strings.CutPrefix(text, "!")
		collapses = collapses && !marked
		want = append(want, text)
	}
	if len(want) == 0 {
		return test{}, fmt.Errorf("%s does not end with its expected output", file)
	}
	slices.Reverse(want)

	t := test{file: file, want: strings.TrimRight(strings.Join(want, "\n"), "\n")}
	switch {
	case !collapses:
	case strings.HasPrefix(file, "collapse_"), strings.HasPrefix(file, "enum_"):
		t.flags = []string{fmt.Sprintf("-C%d", len(want))}
	default:
		t.flags = []string{"-C"}
	}
	return t, nil
}

// check says how a finished run departs from the test: nothing if it passes.
func (t test) check(status int, stdout, stderr string) string {
	wantStatus := 0
	if t.want == rejection {
		wantStatus = 1
	}
	if status != wantStatus {
		return fmt.Sprintf("exit status %d, not %d\n%s%s", status, wantStatus, stdout, stderr)
	}
	if t.want == rejection {
		return ""
	}
	got := strings.TrimRight(stdout, "\n")
	return string(diff.Diff("want", []byte(t.want+"\n"), "got", []byte(got+"\n")))
}
