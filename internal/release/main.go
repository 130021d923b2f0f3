// Command release builds an archive of ic for one target, with the examples and
// the manual. Run it from the root of the repository:
//
//	go run ./internal/release [-target OS/ARCH] [-out FOLDER]
//
// Everything in the archive lies under one folder that has the archive's name.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	target := flag.String("target", runtime.GOOS+"/"+runtime.GOARCH, "build for `OS/ARCH`")
	out := flag.String("out", "dist", "write the archive into `FOLDER`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	archive, err := release(".", *target, *out)
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
	fmt.Println(archive)
}

// release builds the repository at root, and returns the path of the archive.
func release(root, target, out string) (string, error) {
	system, arch, ok := strings.Cut(target, "/")
	if !ok || system == "" || arch == "" {
		return "", fmt.Errorf("a target is written OS/ARCH, such as linux/arm64, not %q", target)
	}
	stage, err := os.MkdirTemp("", "ic-release")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(stage)

	name := "ic-" + system + "-" + arch
	folder := filepath.Join(stage, name)
	if err := build(root, system, arch, folder); err != nil {
		return "", err
	}
	if err := copyManual(root, folder); err != nil {
		return "", err
	}
	if err := os.MkdirAll(out, 0o777); err != nil {
		return "", err
	}
	ending, pack := ".tar.gz", packTar
	if system == "windows" {
		ending, pack = ".zip", packZip
	}
	archive, err := os.Create(filepath.Join(out, name+ending))
	if err != nil {
		return "", err
	}
	return archive.Name(), errors.Join(pack(archive, os.DirFS(stage)), archive.Close())
}

func build(root, system, arch, folder string) error {
	binary := "ic"
	if system == "windows" {
		binary += ".exe"
	} else if arch == "wasm" {
		binary += ".wasm"
	}
	command := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", filepath.Join(folder, binary), "./cmd/ic")
	command.Dir, command.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// copyManual copies the examples, the docs, and the pages at the top of the repository.
func copyManual(root, folder string) error {
	for _, name := range []string{"examples", "docs"} {
		if err := os.CopyFS(filepath.Join(folder, name), os.DirFS(filepath.Join(root, name))); err != nil {
			return err
		}
	}
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, name), text, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
