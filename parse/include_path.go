package parse

import (
	"errors"
	"io/fs"
	"path"
	"runtime"
	"strings"
)

const onWindows = runtime.GOOS == "windows"

// maxLinks bounds the links followed for one path, since they may form a cycle.
const maxLinks = 255

var errLinks = errors.New("too many levels of symbolic links")

// fileSystem works out the slash-separated paths of included files.
//
// On Unix, "link/../a" is the a beside the link's target, so ".." cannot be taken
// out as text. Nor can it be left to the FS, for most refuse a path that has one.
// So a link is followed where ".." climbs out of it. Windows does take it out as text.
type fileSystem struct {
	fs.FS
	windows bool
}

// slashed converts the name of a source. On Unix, a backslash may be part of it.
func (f fileSystem) slashed(name string) string {
	if f.windows || hasDrive(name) || strings.HasPrefix(name, `\\`) {
		return strings.ReplaceAll(name, `\`, "/")
	}
	return name
}

// beside is the path of the file that includer names as written. There a backslash
// is a separator on every system, so that a program means the same on all.
func (f fileSystem) beside(includer, written string) (string, error) {
	name := strings.ReplaceAll(written, `\`, "/")
	if root, _ := f.cutRoot(name); root == "" {
		includer = f.slashed(includer)
		root, rest := f.cutRoot(includer)
		folder, _ := path.Split(rest)
		name = root + folder + name
	}
	return f.resolve(name, false)
}

// withoutLinks is the one path of a file that has no link in it, if that can be found.
func (f fileSystem) withoutLinks(name string) string {
	if target, err := f.resolve(name, true); err == nil {
		return target
	}
	return name
}

func hasDrive(name string) bool {
	return len(name) > 2 && classes[name[0]] == letter && name[1] == ':' && (name[2] == '/' || name[2] == '\\')
}

// cutRoot splits off the part of a path that ".." cannot leave: "/", "C:/" or
// "//server/share/". It is empty if the path is relative.
func (f fileSystem) cutRoot(name string) (root, rest string) {
	size := 0
	switch parts := strings.SplitAfterN(name, "/", 5); {
	case hasDrive(name):
		size = len("C:/")
	case f.windows && len(name) >= 2 && name[1] == ':': // relative to a drive's current folder
		size = len("C:")
	case f.windows && strings.HasPrefix(name, "//") && len(parts) == 5:
		size = len(name) - len(parts[4])
	case strings.HasPrefix(name, "//"):
		size = len("//")
	case strings.HasPrefix(name, "/"):
		size = len("/")
	}
	return name[:size], name[size:]
}

// resolve takes "." and ".." out of a path, except for those that it begins by
// climbing. It follows every link, or just those that ".." climbs out of.
func (f fileSystem) resolve(name string, everyLink bool) (string, error) {
	root, rest := f.cutRoot(name)
	walked := "" // the clean path so far, from root
	for links := 0; rest != ""; {
		part, after, _ := strings.Cut(rest, "/")
		climbs := part == ".." && walked != "" && path.Base(walked) != ".."
		switch {
		case part == "" || part == "." || part == ".." && walked == "" && strings.HasSuffix(root, "/"):
			rest = after
			continue
		case !climbs:
			walked, rest = path.Join(walked, part), after
		}
		target, isLink := "", false
		if climbs && !f.windows || !climbs && everyLink {
			target, isLink = f.readLink(root + walked)
		}
		if climbs || isLink {
			folder, _ := path.Split(walked)
			walked = strings.TrimSuffix(folder, "/")
		}
		if !isLink {
			rest = after
			continue
		}
		if links++; links > maxLinks {
			return "", errLinks
		}
		// The target takes the link's place. A ".." that was due is still in rest.
		targetRoot, targetRest := f.cutRoot(target)
		if rest = targetRest + "/" + rest; targetRoot != "" {
			root, walked = targetRoot, ""
		}
	}
	if root+walked == "" {
		return ".", nil
	}
	return root + walked, nil
}

// readLink takes whatever it cannot read for no link. Opening the file tells of any fault.
func (f fileSystem) readLink(name string) (target string, isLink bool) {
	target, err := fs.ReadLink(f.FS, name)
	return f.slashed(target), err == nil
}
