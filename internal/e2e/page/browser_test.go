// Package page tests the demo page, with the real bot behind it, and the static site, in headless Chromium.
package page

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

func TestMain(m *testing.M) { rig.Main(m) }

// chromium is shared by the tests that are running, since it is dear to start.
var chromium struct {
	sync.Mutex
	ctx   context.Context
	stop  func()
	users int
}

// parallel is t.Parallel for a test that needs the browser. It claims it before
// it pauses, so that the browser lasts until the last such test ends.
func parallel(t *testing.T) {
	t.Helper()
	program := testenv.Program(t, "chromium")
	chromium.Lock()
	if chromium.users++; chromium.users == 1 {
		chromium.ctx, chromium.stop = allocate(program)
	}
	err := chromedp.Do(chromium.ctx)
	chromium.Unlock()
	t.Cleanup(func() {
		chromium.Lock()
		defer chromium.Unlock()
		if chromium.users--; chromium.users == 0 {
			chromium.stop()
		}
	})
	if err != nil {
		t.Fatalf("starting %s: %v", program, err)
	}
	t.Parallel()
	turns <- struct{}{}
	t.Cleanup(func() { <-turns })
}

// turns limits the open tabs: each polls, and has a bot that does, even while it waits for the others.
var turns = make(chan struct{}, 3)

func allocate(program string) (browser context.Context, stop func()) {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),                   // it reaches only the sandbox
		chromedp.Flag("process-per-site", true), chromedp.Flag("force-prefers-reduced-motion", true), // both spare the processor
		chromedp.Flag("hide-scrollbars", true), chromedp.Flag("disable-lcd-text", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // it will not start as root otherwise
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), options...)
	browser, _ = chromedp.NewContext(allocator)
	return browser, func() {
		_ = chromedp.Cancel(browser) // release ends it if this did not
		release()
	}
}

// screen is a viewport, in CSS pixels.
type screen struct {
	width, height int64
	scale         float64
}

var (
	desktop = screen{1280, 800, 1}
	phone   = screen{375, 740, 1}
)

// tab is the page in a browser. Its methods wait until they can be done, and
// fail the test by themselves. So does an exception in the page, or a breach of
// its content security policy.
type tab struct {
	t   *testing.T
	ctx context.Context
}

//go:embed testdata/visitor.js
var visitor string

func open(t *testing.T, url string, size screen) *tab {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(chromium.ctx)
	p, console := &tab{t, ctx}, chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("the page's console says: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		closeTab()
		watching.Wait()
	})
	run(p, chromedp.Steps(
		chromedp.EmulateViewport(size.width, size.height, chromedp.EmulateScale(size.scale)),
		chromedp.Navigate(url),
		chromedp.Evaluate[chromedp.Void]("window.visitor =\n"+visitor)))
	return p
}

// patience only ends a test that has failed; it is generous for busy machines.
const patience = 60 * time.Second

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatal(err)
	}
	return result
}

// do calls one of visitor.js's functions until nothing is in its way.
func (p *tab) do(verb string, args ...string) {
	p.t.Helper()
	list, _ := json.Marshal(append([]string{}, args...)) // strings cannot fail
	call := chromedp.Evaluate[string](fmt.Sprintf("visitor.%s(...%s)", verb, list))
	deadline := time.Now().Add(patience)
	for obstacle := run(p, call); obstacle != ""; obstacle = run(p, call) {
		if time.Now().After(deadline) {
			p.t.Fatalf("cannot %s %q: %s. The page says:\n%s", verb, args, obstacle, run(p, chromedp.Evaluate[string]("document.body.innerText")))
		}
		time.Sleep(60 * time.Millisecond)
	}
}

// see waits for a visible element that holds these words, and miss until there is none.
func (p *tab) see(selector string, words ...string) {
	p.t.Helper()
	p.do("see", append([]string{selector}, words...)...)
}

func (p *tab) miss(selector string, words ...string) {
	p.t.Helper()
	p.do("miss", append([]string{selector}, words...)...)
}

// press clicks the first element that holds these words, once a pointer can reach it.
func (p *tab) press(selector string, words ...string) {
	p.t.Helper()
	p.do("press", append([]string{selector}, words...)...)
}
