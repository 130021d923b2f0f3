package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic"
)

// sourceFlags say how to read a program.
func sourceFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("open", "treat unbound names as constants"),
		&cli.StringFlag{Name: "syntax", Usage: "read the program as `LANGUAGE`, ic or hvm4, whatever its name"},
		&cli.StringFlag{Name: "sharing", Usage: "copy repeated functions the `WAY` that suits each (auto), or all as closures", Value: "auto"},
	}
}

// goalFlags say how far to take a program.
func goalFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("collapse", "collapse: to a tree for .ic, to lines for .hvm4", "C"),
		switchFlag("lines", "collapse, one result a line"),
		countFlag("first", "collapse, and stop after `N` lines (also -CN)"),
		switchFlag("whnf", "stop at weak head normal form"),
	}
}

// limitFlags bound a run.
func limitFlags() []cli.Flag {
	return append([]cli.Flag{countFlag("max-steps", "stop after `N` interactions")}, resourceFlags()...)
}

// resourceFlags bound a command, whether or not it runs anything.
func resourceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "max-memory", Usage: "use at most `SIZE`, such as 2GiB or 500MB (default: half of what is allowed)"},
		&cli.DurationFlag{Name: "timeout", Usage: "stop after `TIME`, such as 10s or 2m", HideDefault: true},
	}
}

// threadFlags say how many workers reduce.
func threadFlags() []cli.Flag {
	return []cli.Flag{countFlag("threads", "reduce with `N` workers, or one a core if 0 (also -TN; default: 1)", "T")}
}

// stepperFlags are all that a run takes when it is watched.
func stepperFlags() []cli.Flag {
	usage := fmt.Sprintf("elide a term of more than `N` nodes around its redex (default: %d)", ic.DefaultMaxNodes)
	return slices.Concat([]cli.Flag{countFlag("max-nodes", usage)}, goalFlags(), limitFlags(), sourceFlags())
}

// outputFlags say what a run prints.
func outputFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("quiet", "print no statistics", "q"),
		switchFlag("stats", "print the statistics on standard output, after the result", "s"),
		silentFlag(),
		switchFlag("trace", "print every step, as 'ic trace' does", "D"),
		switchFlag("json", "print one JSON object"),
	}
}

func silentFlag() cli.Flag { return switchFlag("silent", "print no result", "S") }

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{Name: name, Aliases: aliases, Usage: usage, HideDefault: true}
}

func countFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.Uint64Flag{Name: name, Aliases: aliases, Usage: usage, HideDefault: true, Config: cli.IntegerConfig{Base: 10}}
}

// parseSize reads a positive number of bytes, such as 4096, 500MB or 1.5GiB.
func parseSize(text string) (bytes int64, ok bool) {
	number := strings.TrimRight(text, letters)
	unit := map[string]float64{
		"": 1, "b": 1,
		"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
	}[strings.ToLower(text[len(number):])]
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	size := count * unit
	if inRange := size >= 1 && size < math.MaxInt64; err != nil || !inRange {
		return 0, false
	}
	return int64(size), true
}
