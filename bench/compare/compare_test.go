package main

import (
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, text string, rename bool) output {
	t.Helper()
	out, err := readOutput(strings.NewReader(text), rename)
	require.NoError(t, err)
	return out
}

func TestHeader(t *testing.T) {
	p, err := parseProgram("suite/gen_easy/main.hvm",
		"// Title: words.\n// flags: -C2 -T2\n// result: 1\n// result: λ{0: a}\n// work: 12\n\n// work: 13\n")
	require.NoError(t, err)
	assert.Equal(t, program{
		name: "gen_easy", file: "suite/gen_easy/main.hvm",
		flags: []string{"-C2", "-T2"}, result: "1\nλ{0: a}\n", work: 12,
	}, p)

	_, err = parseProgram("a.ic", "// work: many\n")
	assert.ErrorContains(t, err, "a.ic: work")
}

func TestCommandLines(t *testing.T) {
	c, files, err := parseArguments(strings.Fields("-ic ic -peer hvm4 -peer-path h -flags -T2 -ic-flags -q -first gen_* gen_a.hvm"))
	require.NoError(t, err)
	p := program{name: "gen_a", file: files[0]}
	assert.Equal(t, []string{"run", "gen_a.hvm", "-C1", "-T2", "-q"}, c.arguments(c.ours, p))
	assert.Equal(t, []string{"gen_a.hvm", "-C1", "-T2"}, c.arguments(c.peer, p))

	_, _, err = parseArguments(strings.Fields("-ic ic -peer hvm4 -peer-path h -bench a.hvm"))
	assert.ErrorContains(t, err, "no bench")
}

func TestReferenceNamesAndStatistics(t *testing.T) {
	theirs := read(t, "! &1{$a2,$b3} = $a;\nλ$a.($a2 $b3)\n\nWORK: 7 interactions\nPERF: 2.5 MIPS\nMODE: CPU\n\n", true)
	assert.Equal(t, read(t, "! &1{a,b} = c;\nλc.(a b)\n", true).answer.ordered, theirs.answer.ordered)
	assert.NotEqual(t, read(t, "! &1{a,b} = c;\nλc.(b a)\n", true).answer.ordered, theirs.answer.ordered)
	assert.Equal(t, uint64(7), theirs.work)
	assert.Equal(t, 2.5, theirs.mips)
	assert.Equal(t, 70.5, read(t, "BENCHMARK:\n- PERF: 70.5 MIPS\n", true).mips)
}

func TestHVM4Decorations(t *testing.T) {
	assert.Equal(t, read(t, "[1,2]\n#T{}\n", false),
		read(t, "[1,2] \x1b[2m#7\x1b[0m\n#T{} \x1b[2m#16\x1b[0m\n- Itrs: 16 interactions\n", false))
}

func TestLongLine(t *testing.T) {
	const copies = 30000
	theirs, err := readOutput(iotest.HalfReader(strings.NewReader(strings.Repeat("($a12 ", copies)+"\n")), true)
	require.NoError(t, err)
	ours := read(t, strings.Repeat("(b ", copies)+"\n", true)
	assert.Equal(t, uint64(1), theirs.answer.lines)
	assert.Equal(t, ours.answer.ordered, theirs.answer.ordered)
}

func TestJudge(t *testing.T) {
	for _, test := range []struct {
		name, declared, ours, peer string
		anyOrder                   bool
		ourFault, peerFault        string
	}{
		{name: "agreed", declared: "1\n", ours: "1\nWORK: 5\n", peer: "1\nWORK: 5\n"},
		{name: "no header", ours: "1\n", peer: "2\n", ourFault: "printed 1, not 2"},
		{name: "peer wrong", declared: "1\n", ours: "1\n", peer: "2\n", peerFault: "printed 2, not 1"},
		{name: "peer silent", ours: "1\n", peerFault: "printed nothing"},
		{name: "line lost", ours: "1\n", peer: "1\n2\n", ourFault: "printed 1 lines, not 2"},
		{name: "work", ours: "1\nWORK: 4\n", peer: "1\nWORK: 5\n", ourFault: "WORK is 4, not 5"},
		{name: "order", ours: "1\n2\n", peer: "2\n1\n", ourFault: "printed the lines in another order"},
		{name: "any order", ours: "1\n2\n", peer: "2\n1\n", anyOrder: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := contest{peer: contender{kind: kindReference}, anyOrder: test.anyOrder}
			r := row{
				ours: score{samples: []sample{{output: read(t, test.ours, true)}}},
				peer: score{samples: []sample{{output: read(t, test.peer, true)}}},
			}
			c.judge(&r, program{}, read(t, test.declared, true))
			assert.Equal(t, test.ourFault, r.ours.fault)
			assert.Equal(t, test.peerFault, r.peer.fault)
		})
	}
}

func scoreOf(mebibytes int64, milliseconds ...time.Duration) score {
	var s score
	for _, ms := range milliseconds {
		s.samples = append(s.samples, sample{elapsed: ms * time.Millisecond, peak: mebibytes << 20})
	}
	return s
}

func TestTable(t *testing.T) {
	c := contest{peer: contender{kind: kindHVM4}}
	rows := []row{
		{"two_fold", scoreOf(10, 900, 100, 90), scoreOf(20, 150, 250)},
		{"eight", scoreOf(10, 100), scoreOf(80, 800)},
		{"brief", scoreOf(10, 1), scoreOf(10, 49)},
		{"a|<b>", scoreOf(10, 100), score{fault: "timed out"}},
	}
	assert.Equal(t, "| two_fold | 0.100 s | 0.200 s | 2.00× | 10.0 MiB | 20.0 MiB | 0.500 |  |\n", c.formatRow(rows[0]))
	assert.Contains(t, c.formatRow(rows[2]), "not in the means")
	assert.Equal(t, `| a\|\<b\> | 0.100 s | – | – | 10.0 MiB | – | – | peer: timed out |`+"\n", c.formatRow(rows[3]))
	assert.Equal(t, "\nSpeed-up on 2 of 4 programs: geometric mean 4.00×, worst 2.00×.\n"+
		"Peak memory over the peer's: geometric mean 0.250, worst 0.500.\n", c.summary(rows))
}
