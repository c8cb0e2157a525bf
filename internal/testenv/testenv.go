// Package testenv finds what tests need beyond Go and git. Where something is
// missing the test skips with the reason, except in CI, where it fails: CI
// installs everything, so a skip there would hide a broken install.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Program returns the path of a program on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not on PATH")
	}
	return path
}

// Setting returns the value of an environment variable.
func Setting(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		missing(t, name+" is not set")
	}
	return value
}

// Root returns the root of the project's checkout.
func Root() string { return root }

// root is found at start, before a test changes the working directory.
var root = func() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}()

// Corpus returns the folder of real registers that lies beside the checkout.
// It is not ours to ship, so the test skips without it, in CI too.
func Corpus(t testing.TB) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared", "corpus")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("no corpus of real registers at ../shared/corpus")
	}
	return dir
}

func missing(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s; .ci/run must provide it", reason)
	}
	t.Skip(reason)
}
