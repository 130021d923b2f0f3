package main

import (
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLoadTests(t *testing.T) {
	tests, err := loadTests(fstest.MapFS{
		"_library.hvm4":   {Data: []byte("@id = λx.x\n")},
		"collapse_a.hvm4": {Data: []byte("@main = &{}\n//\n")},
		"enum_b.hvm4":     {Data: []byte("@main = &A{1,2}\n//1\n//2\n")},
		"plain.hvm4":      {Data: []byte("// A comment.\n@main = 1\n//1")},
		"raw.hvm4":        {Data: []byte("@main = &A{1,2}\n//!&A{1,2}\n")},
	})
	require.NoError(t, err)
	assert.Equal(t, []test{
		{"collapse_a.hvm4", []string{"-C1"}, ""},
		{"enum_b.hvm4", []string{"-C2"}, "1\n2"},
		{"plain.hvm4", []string{"-C"}, "1"},
		{"raw.hvm4", nil, "&A{1,2}"},
	}, tests)

	_, err = loadTests(fstest.MapFS{})
	assert.ErrorContains(t, err, "no .hvm4 tests")
	_, err = loadTests(fstest.MapFS{"bare.hvm4": {Data: []byte("@main = 1\n")}})
	assert.ErrorContains(t, err, "bare.hvm4")
}

func TestCheck(t *testing.T) {
	assert.Empty(t, test{want: "1\n2"}.check(0, "1\n2\n", "WORK: 3 interactions\n"))
	assert.Contains(t, test{want: "1\n2"}.check(0, "1\n3\n", ""), "-2\n+3\n")
	assert.Equal(t, "exit status 3, not 0\ncycle\n", test{}.check(3, "", "cycle\n"))
	assert.Empty(t, test{want: rejection}.check(1, "", "unbound variable\n"))
	assert.Contains(t, test{want: rejection}.check(0, "1\n", ""), "exit status 0, not 1")
}
