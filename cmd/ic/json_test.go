package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ic/ic"
)

func TestEscapedTextDecodesHoweverItIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("a \"\\\n\x00\x1f\x7fλ😀"))).Draw(t, "text")
		split := rapid.IntRange(0, len(text)).Draw(t, "split")
		var escaped bytes.Buffer
		out := bufio.NewWriter(&escaped)
		for _, piece := range []string{text[:split], text[split:]} {
			n, err := jsonEscaper{out}.Write([]byte(piece))
			require.NoError(t, err)
			require.Len(t, piece, n)
		}
		require.NoError(t, out.Flush())
		var decoded string
		require.NoError(t, json.Unmarshal([]byte(`"`+escaped.String()+`"`), &decoded))
		require.Equal(t, text, decoded)
	})
}

func TestLogKeepsItsStartAndCountsTheRest(t *testing.T) {
	var object bytes.Buffer
	out := bufio.NewWriter(&object)
	format := newJSONFormat(out, false, 0)
	for _, line := range []string{"first", strings.Repeat("x", maxLogBytes), "last"} {
		format.log(line)
	}
	format.end(ic.Stats{}, nil)
	require.NoError(t, out.Flush())
	assert.Contains(t, object.String(), `"log":["first"],"log_omitted":2}`)
}
