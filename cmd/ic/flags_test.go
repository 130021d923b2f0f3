package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int64{
		"4096": 4096, "7B": 7, "2kb": 2000, "500MB": 500e6, "256MiB": 256 << 20,
		"2GiB": 2 << 30, "1.5GiB": 3 << 29, "2 GB": 2e9, "64M": 64 << 20, "1TiB": 1 << 40,
	} {
		got, ok := parseSize(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"", "0", "-1GiB", "GiB", "2 cubits", "NaN", "NaN B", "Inf B", "0.1", "9999999999TiB"} {
		_, ok := parseSize(text)
		assert.False(t, ok, text)
	}
}
