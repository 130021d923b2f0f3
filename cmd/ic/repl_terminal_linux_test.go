package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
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

func startOnTerminal(t *testing.T, args ...string) *screen {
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
	command.Env = append(os.Environ(), "TERM=xterm", "NO_COLOR=")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	require.NoError(t, command.Start())
	return &screen{t: t, command: command, master: master}
}

// press types keys, and reads until each of wants has been shown in turn.
func (s *screen) press(keys string, wants ...string) {
	s.t.Helper()
	_, err := s.master.WriteString(keys)
	require.NoError(s.t, err)
	for _, want := range wants {
		for piece := make([]byte, 4096); !bytes.Contains(s.unread, []byte(want)); {
			n, err := s.master.Read(piece)
			require.NoError(s.t, err, "%q is not in %q", want, s.unread)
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

func TestDebuggerOnATerminal(t *testing.T) {
	const prompt = "(ic) "
	path := filepath.Join(t.TempDir(), "spin.hvm4")
	require.NoError(t, os.WriteFile(path, []byte(`@spin = λx.@spin(x) @main = λ{λy.@spin(y)}(%log("go"))`), 0o666))
	s := startOnTerminal(t, "debug", path)
	s.press("", "step 0", "\x1b[1;33m@main\x1b[0m", prompt)
	s.press("step 2\r", "step 2,", prompt)
	s.press("back\r", "step 1,", prompt)
	s.press("\r", "step 0,", prompt)

	s.press("continue\r", "go\r\n")
	s.press(keyCtrlC, ", next ", "interrupted", prompt)
	s.press("quit\r")
	assert.NoError(t, s.command.Wait())
}
