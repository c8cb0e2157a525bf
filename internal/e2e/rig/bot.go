package rig

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/rfcgate/rfcgate/internal/cli"
)

// Bot is one run of rfcgate serve.
type Bot struct {
	PID int // of a bot from Spawn

	rig        *Rig
	stop, kill func()
	ended      chan struct{}
	status     int
}

// Start runs the bot in this process, and waits until Slack can reach it.
func (r *Rig) Start(flags ...string) *Bot {
	r.t.Helper()
	ctx, stop := context.WithCancel(context.Background())
	return r.run(stop, stop, func() int { return cli.Main(ctx, r.serve(flags), nil, &r.log, &r.log, r.Getenv) })
}

// Spawn is Start for a process of its own, which can be killed.
func (r *Rig) Spawn(flags ...string) *Bot {
	r.t.Helper()
	self, err := os.Executable()
	r.Must(err)
	cmd := exec.Command(self, r.serve(flags)...)
	cmd.Env = append(r.Environ(), asProgram+"=1") // with no PATH, since serve needs no git
	cmd.Stdout, cmd.Stderr = &r.log, &r.log
	r.Must(cmd.Start())
	b := r.run(func() { _ = cmd.Process.Signal(syscall.SIGTERM) }, func() { _ = cmd.Process.Kill() }, func() int {
		_ = cmd.Wait() // the status tells
		return cmd.ProcessState.ExitCode()
	})
	b.PID = cmd.Process.Pid
	return b
}

func (r *Rig) serve(flags []string) []string {
	return append([]string{"serve", "--config", r.Config}, flags...)
}

func (r *Rig) run(stop, kill func(), wait func() int) *Bot {
	r.t.Helper()
	b := &Bot{rig: r, stop: stop, kill: kill, ended: make(chan struct{})}
	sockets := r.Slack.Sockets()
	go func() {
		defer close(b.ended)
		b.status = wait()
	}()
	r.t.Cleanup(b.Kill)
	r.Bot = b
	Eventually(r.t, "the bot to connect", func() bool {
		select {
		case <-b.ended:
			r.t.Fatalf("the bot ended with status %d", b.status)
		default:
		}
		if r.Listen != "" {
			return ready(r.Listen)
		}
		return r.Slack.Sockets() > sockets
	})
	return b
}

func ready(address string) bool {
	answer, err := http.Get("http://" + address + "/readyz")
	if err != nil {
		return false
	}
	defer answer.Body.Close()
	return answer.StatusCode == http.StatusOK
}

// Stop asks the bot to finish, and expects it to end well.
func (b *Bot) Stop() {
	b.rig.t.Helper()
	b.stop()
	if <-b.ended; b.status != 0 {
		b.rig.t.Errorf("the bot ended with status %d", b.status)
	}
}

// Kill is kill -9 for a bot from Spawn. One from Start can only be asked.
func (b *Bot) Kill() {
	b.kill()
	<-b.ended
}

// Stop stops the only bot, and waits until Slack has noticed.
func (r *Rig) Stop() {
	r.t.Helper()
	r.Bot.Stop()
	r.awaitHangUp()
}

// Kill kills the only bot, and waits until Slack has noticed.
func (r *Rig) Kill() {
	r.t.Helper()
	r.Bot.Kill()
	r.awaitHangUp()
}

func (r *Rig) awaitHangUp() {
	r.t.Helper()
	r.Eventually("the bot's sockets to close", func() bool { return r.Slack.Sockets() == 0 })
}

// Run runs another of the program's commands, in the sandbox's environment.
func (r *Rig) Run(args ...string) (output string, status int) {
	var out strings.Builder
	status = cli.Main(r.t.Context(), args, nil, &out, &out, r.Getenv)
	return out.String(), status
}
