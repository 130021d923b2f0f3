package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const (
	keyUp, keyLeft = "\x1b[A", "\x1b[D"
	keyCtrlC       = "\x03"
	keyCtrlD       = "\x04"
)

// screen is the far end of the pseudo-terminal that an ic is running on.
type screen struct {
	t       *testing.T
	command *exec.Cmd
	master  *os.File
	unread  []byte
}

func startOnTerminal(t *testing.T, args ...string) *screen { return startOn(t, "xterm", args...) }

func startOn(t *testing.T, kind string, args ...string) *screen {
	master, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		t.Skip("there is no pseudo-terminal:", err)
	}
	t.Cleanup(func() { master.Close() })
	require.NoError(t, master.SetDeadline(time.Now().Add(time.Minute))) // so that a hang fails
	raw, err := master.SyscallConn()
	require.NoError(t, err)
	var number uint32
	require.NoError(t, raw.Control(func(fd uintptr) {
		require.NoError(t, unix.IoctlSetPointerInt(int(fd), unix.TIOCSPTLCK, 0))
		number, err = unix.IoctlGetUint32(int(fd), unix.TIOCGPTN)
	}))
	require.NoError(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(t, err)
	defer terminal.Close()

	command := exec.CommandContext(t.Context(), "ic", args...)
	command.Env = append(os.Environ(), "TERM="+kind, "NO_COLOR=")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, command.Start())
	return &screen{t: t, command: command, master: master}
}

// press types keys, and reads until each of wants has been shown in turn.
func (s *screen) press(keys string, wants ...string) {
	s.t.Helper()
	// A long paste goes through only while its echo is read.
	written := make(chan error, 1)
	go func() {
		_, err := s.master.WriteString(keys)
		written <- err
	}()
	defer func() { require.NoError(s.t, <-written) }()
	for _, want := range wants {
		for piece := make([]byte, 1<<16); !bytes.Contains(s.unread, []byte(want)); {
			n, err := s.master.Read(piece)
			require.NoError(s.t, err, "%q is not in %q", want, s.unread[max(len(s.unread)-1000, 0):])
			s.unread = append(s.unread, piece[:n]...)
		}
		_, s.unread, _ = bytes.Cut(s.unread, []byte(want))
	}
}

func TestREPLOnATerminal(t *testing.T) {
	const prompt = "ic> "
	s := startOnTerminal(t, "repl")
	s.press("", prompt)
	s.press("@from = λn.&0{n,(@from +n)}\r", "\n", prompt)

	s.press("+41\r", "\n42\r\n", prompt)
	s.press(keyUp+keyLeft+"0\r", "\n402\r\n", prompt)

	s.press("(λx.x\r", "... ")
	s.press(keyCtrlC, prompt)
	s.press("+6\r", "\n7\r\n", prompt)

	s.press(":trace (@from 0)\r", "REF")
	s.press(keyCtrlC, "interrupted", prompt)
	s.press("+8\r", "\n9\r\n", prompt)

	s.press(keyCtrlD)
	assert.NoError(t, s.command.Wait())
}

// sumOfOnes is a line of HVM4's that has the result n, and over 2n characters.
func sumOfOnes(n int) string { return strings.Repeat("1+", n) + "0" }

func (s *screen) localModes() (modes uint32) {
	raw, err := s.master.SyscallConn()
	require.NoError(s.t, err)
	require.NoError(s.t, raw.Control(func(fd uintptr) {
		termios, err := unix.IoctlGetTermios(int(fd), unix.TCGETS)
		require.NoError(s.t, err)
		modes = termios.Lflag
	}))
	return modes
}

func TestPastingIntoTheREPL(t *testing.T) {
	const prompt = "ic> "
	s := startOnTerminal(t, "repl", "--syntax", "hvm4")
	s.press("", prompt)
	s.press("['\t',\t1]\r", "[' ', 1]", `['\t',1]`, prompt)
	s.press(keyUp+keyLeft+"\t2\r", `['\t',1,2]`, prompt)
	s.press(pasteStart+"\"a\r\nλ\tb\""+pasteEnd+"\r", `"a\nλ\tb"`, prompt)
	s.press("\x1b1+1\r", "\n2\r\n", prompt)
	s.press("\"caf\xE9\"\r", "not UTF-8", prompt)

	s.press(sumOfOnes(50_000)+"\r", "\n50000\r\n", prompt)
	s.press(keyUp+"+1\r", "\n50001\r\n", prompt)

	// These lines arrive while the first is being reduced.
	s.press("@down = λ{0: 7; λn. @down(n - 1)} !!x = %log(\"go\"); @down(3000000)\r", "\ngo\r\n")
	s.press(sumOfOnes(5000)+"\r"+sumOfOnes(6000)+"\r", "7\r\n", "\n5000\r\n", "\n6000\r\n", prompt)

	s.press(keyCtrlD)
	assert.NoError(t, s.command.Wait())
	assert.EqualValues(t, unix.ICANON|unix.ECHO, s.localModes()&(unix.ICANON|unix.ECHO))
}

func TestALineThatADumbTerminalCutsIsRefused(t *testing.T) {
	s := startOn(t, "dumb", "repl", "--syntax", "hvm4")
	s.press(sumOfOnes(1000)+"\r", "\n1000\r\n")
	s.press(sumOfOnes(5000)+"\r", "has cut this line short")
	s.press(keyCtrlD)
	assert.NoError(t, s.command.Wait())
}

func TestDebuggerOnATerminal(t *testing.T) {
	const prompt = "(ic) "
	path := filepath.Join(t.TempDir(), "spin.hvm4")
	require.NoError(t, os.WriteFile(path, []byte(`@spin = λx.@spin(x) @main = λ{λy.@spin(y)}(%log("go"))`), 0o666))
	s := startOnTerminal(t, "debug", path)
	s.press("", "step 0", "\x1b[1;33m@main\x1b[0m", prompt)
	s.press("step\t"+strings.Repeat(" ", 5000)+"2\r", "step 2,", prompt)
	s.press("back\r", "step 1,", prompt)
	s.press("\r", "step 0,", prompt)

	s.press("continue\r", "go\r\n")
	s.press(keyCtrlC, ", next ", "interrupted", prompt)
	s.press("quit\r")
	assert.NoError(t, s.command.Wait())
}
