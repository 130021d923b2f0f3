package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/ic/ic/internal/spelling"
)

const (
	digits  = "0123456789"
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// arrange rewrites a command line as "ic COMMAND FLAGS -- OPERANDS". So flags may
// stand anywhere, run may go unsaid, and no term is mistaken for a flag.
func arrange(root *cli.Command, args []string) ([]string, error) {
	if len(args) < 2 || args[len(args)-1] == "--generate-shell-completion" {
		return args, nil
	}
	flags, operands, err := separate(root, args[1:])
	if err != nil {
		return nil, err
	}
	wantsHelp := slices.Contains(flags, "--help") || slices.Contains(flags, "-h")
	name := "run"
	switch {
	case len(operands) == 0 && slices.Contains(flags, "--version"):
		return []string{args[0], "version"}, nil
	case len(operands) == 0 && wantsHelp:
		return []string{args[0], "help"}, nil
	case len(operands) == 0:
	case slices.Contains([]string{"help", "h", "completion"}, operands[0]):
		return slices.Concat(args[:1], operands, flags), nil
	case root.Command(operands[0]) != nil:
		name, operands = operands[0], operands[1:]
	default:
		if err := checkSpelling(root, operands[0]); err != nil {
			return nil, err
		}
	}
	if wantsHelp {
		return []string{args[0], "help", name}, nil
	}
	return slices.Concat([]string{args[0], name}, flags, []string{"--"}, operands), nil
}

// separate parts flags, each joined to its value, from operands.
func separate(root *cli.Command, args []string) (flags, operands []string, err error) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return flags, append(operands, args[i+1:]...), nil
		case !isFlag(arg):
			operands = append(operands, arg)
		case !takesValue(root, strings.TrimLeft(arg, "-")):
			flags = append(flags, spellOut(arg))
		case i+1 < len(args):
			flags, i = append(flags, cmp.Or(longForm(arg), arg+"=")+args[i+1]), i+1
		default:
			return nil, nil, usageErrorf("%s needs a value", arg)
		}
	}
	return flags, operands, nil
}

func isFlag(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	word := strings.TrimLeft(name, "-")
	return word != name && strings.IndexAny(word, letters) == 0 && strings.Trim(word, letters+digits+"-") == ""
}

// spellOut gives the long form of -CN and -TN.
func spellOut(flag string) string {
	short := strings.TrimRight(flag, digits)
	if long := longForm(short); long != "" && short != flag {
		return long + flag[len(short):]
	}
	return flag
}

func longForm(short string) string {
	return map[string]string{"-C": "--first=", "-T": "--threads="}[short]
}

func takesValue(root *cli.Command, name string) bool {
	for _, command := range root.Commands {
		for _, flag := range command.Flags {
			if documented, ok := flag.(cli.DocGenerationFlag); ok && slices.Contains(flag.Names(), name) {
				return documented.TakesValue()
			}
		}
	}
	return false
}

// checkSpelling refuses a word that is no file and is close to a subcommand.
func checkSpelling(root *cli.Command, word string) error {
	if strings.Trim(word, letters) != "" {
		return nil
	}
	if _, err := os.Stat(word); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	names := []string{"help", "completion"}
	for _, command := range root.Commands {
		names = append(names, command.Name)
	}
	if name, found := closest(word, names); found {
		return usageErrorf("%q is neither a command nor a file; did you mean 'ic %s'?", word, name)
	}
	return nil
}

// closest finds the name that word most likely misspells.
func closest(word string, names []string) (name string, found bool) {
	name = slices.MinFunc(names, func(a, b string) int {
		return cmp.Compare(spelling.Distance(word, a), spelling.Distance(word, b))
	})
	return name, spelling.Distance(word, name) <= min(2, len(word)-1)
}
