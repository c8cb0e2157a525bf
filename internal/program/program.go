// Package program connects the process to package cli, for each command under cmd.
package program

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/rfcgate/rfcgate/internal/cli"
)

// Main runs the command line, and exits with its status.
func Main() {
	postponeFirstCollection()
	// The first signal lets work in hand end cleanly; a second one kills.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(cli.Main(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
}

// postponeFirstCollection lets the heap reach 40 MB, not 4, before the garbage
// collector first runs. Most commands end sooner, and it took a fifth of their time.
func postponeFirstCollection() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(1000)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
