package page

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/rfcgate/rfcgate/internal/cli"
	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

// writeSite runs rfcgate site on a copy of a repository, and returns the site's folder.
func writeSite(t *testing.T, repository string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), filepath.Base(repository))
	if err := os.CopyFS(dir, os.DirFS(repository)); err != nil {
		t.Fatal(err)
	}
	var output strings.Builder
	if status := cli.Main(t.Context(), []string{"site", "-C", dir, "--out", "_site"}, nil, &output, &output, func(string) string { return "" }); status != 0 {
		t.Fatalf("status %d: %s", status, &output)
	}
	return filepath.Join(dir, "_site")
}

func sampleSite(t *testing.T) string {
	return writeSite(t, filepath.Join(testenv.Root(), "internal", "site", "testdata", "shop"))
}

func fileURL(path string) string { return "file://" + filepath.ToSlash(path) }

// openQuiet is open for a page whose console must stay empty.
func openQuiet(t *testing.T, size screen) *tab {
	p := open(t, "about:blank", size)
	ctx, stop := context.WithCancel(p.ctx)
	console := chromedp.Console(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		for message, err := range console {
			if err == nil {
				t.Errorf("the console says: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		stop()
		watching.Wait()
	})
	return p
}

func (p *tab) visit(url string) {
	p.t.Helper()
	run(p, chromedp.Navigate(url))
	p.arrive("")
}

// arrive waits for a page whose address ends so to load, and gives it visitor.js.
func (p *tab) arrive(end string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	loaded := chromedp.Evaluate[bool](fmt.Sprintf("document.readyState === 'complete' && location.href.endsWith(%q) && !!(window.visitor =\n%s)", end, visitor))
	for {
		// It fails while one page gives way to the next.
		if done, err := chromedp.Run(ctx, loaded); done {
			return
		} else if ctx.Err() != nil {
			p.t.Fatalf("no page that ends in %q: %v", end, err)
		}
	}
}

func (p *tab) scheme(lightOrDark string) {
	p.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: lightOrDark}}
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		p.t.Fatal(err)
	}
}

func (p *tab) keys(keys string) {
	p.t.Helper()
	run(p, chromedp.KeyEvent(keys))
}

//go:embed testdata/audit.js
var audit string

// audit reports what axe finds wrong with the page, and returns its ids and its links within the site.
func (p *tab) audit(axe string) (ids, links []string) {
	p.t.Helper()
	var found struct{ Faults, IDs, Links []string }
	run(p, chromedp.Evaluate[chromedp.Void](axe))
	if err := json.Unmarshal([]byte(run(p, chromedp.Evaluate[string](audit, chromedp.EvalAwaitPromise))), &found); err != nil {
		p.t.Fatal(err)
	}
	for _, fault := range found.Faults {
		p.t.Error(fault)
	}
	p.do("fits")
	return found.IDs, found.Links
}

func TestNoSiteHasABrokenLinkAConsoleErrorOrAnAxeViolation(t *testing.T) {
	t.Parallel()
	axe, err := os.ReadFile(testenv.Setting(t, "RFCGATE_AXE"))
	if err != nil {
		t.Fatal(err)
	}
	check := func(t *testing.T, dir string) {
		p, exists, linked := openQuiet(t, desktop), map[string]bool{}, map[string]string{}
		pages, _ := filepath.Glob(filepath.Join(dir, "*.html"))
		views := slices.Concat(pages, []string{filepath.Join(dir, "index.html?state=all"), filepath.Join(dir, "index.html?q=a")})
		for i, view := range views {
			look := func(narrowAndDark bool) {
				size, scheme := desktop, "light"
				if narrowAndDark {
					size, scheme = phone, "dark"
				}
				run(p, chromedp.EmulateViewport(size.width, size.height))
				p.scheme(scheme)
			}
			look(i%2 == 0)
			p.visit(fileURL(view))
			p.miss(".lead", "Searching")
			ids, links := p.audit(string(axe))
			exists[fileURL(view)] = true
			for _, id := range ids {
				exists[fileURL(view)+"#"+id] = true
			}
			for _, link := range links {
				linked[link] = view
			}
			// Axe is slow, so entries' pages take turns at the two looks.
			look(i%2 != 0)
			if p.do("fits"); strings.Contains(view, "index.html") || strings.Contains(view, "history.html") {
				p.audit("")
			}
		}
		for link, page := range linked {
			if _, err := os.Stat(strings.TrimPrefix(link, "file://")); !exists[link] && (err != nil || !strings.HasPrefix(link, fileURL(dir))) {
				t.Errorf("%s links to %s", page, link)
			}
		}
		if len(linked) < len(pages) {
			t.Errorf("%d pages have links to only %d places", len(pages), len(linked))
		}
	}
	t.Run("sample", func(t *testing.T) {
		parallel(t)
		check(t, sampleSite(t))
	})
	t.Run("corpus", func(t *testing.T) {
		repositories, _ := os.ReadDir(testenv.Corpus(t))
		for _, repository := range repositories {
			if repository.IsDir() {
				t.Run(repository.Name(), func(t *testing.T) {
					parallel(t)
					check(t, writeSite(t, filepath.Join(testenv.Corpus(t), repository.Name())))
				})
			}
		}
	})
}

func TestTheSiteIsSearchedAndFilteredFromAFileOrASubfolder(t *testing.T) {
	t.Parallel()
	dir := sampleSite(t)
	server := httptest.NewServer(http.StripPrefix("/team/docs", http.FileServer(http.Dir(dir))))
	t.Cleanup(server.Close)
	for name, c := range map[string]struct {
		url  string
		size screen
	}{"file": {fileURL(dir) + "/index.html", desktop}, "subfolder": {server.URL + "/team/docs/", phone}} {
		t.Run(name, func(t *testing.T) {
			parallel(t)
			const row, first = ".rows li", ".results li:first-child"
			p := openQuiet(t, c.size)
			p.visit(c.url)
			p.see(row, "Keep carts in Redis", "In force")
			p.miss(row, "Superseded")
			p.press(`[name=area][value=billing]`)
			p.see(row, "ADR-0003", "amended by ADR-0007")
			p.miss(row, "Redis")
			p.press(`[name=state][value=retired]`)
			p.see(row, "ADR-0001", "superseded by ADR-0003")
			p.miss(row, "ADR-0002")
			p.visit(run(p, chromedp.Evaluate[string]("location.href")))
			p.see(row, "ADR-0001")
			p.miss(row, "In force")

			p.visit(c.url)
			p.keys("/what did we decide about money?")
			p.see(first, "Store prices as whole cents")
			p.see(first+" mark", "Money")
			for query, id := range map[string]string{"adr 4": "ADR-0004", "rounded taxes": "ADR-0007", "Rédis": "ADR-0008", "outb": "ADR-0006", "email": "Send order events"} {
				p.do("fill", ".search input", query)
				p.see(first, id)
			}
			p.do("fill", ".search input", "<b>zebra")
			p.see(".results", "Nothing matches “<b>zebra”")
			p.keys(kb.Escape)
			p.see(".group", "In force")

			p.keys("receipt" + kb.ArrowDown + kb.ArrowDown)
			p.see(".results li:nth-child(2):focus-within", "RFC-0001")
			p.keys(kb.Enter)
			p.arrive("rfc-0001.html")
			p.see(".banner", "Not in force", "ADR-0006")
			p.keys("/outbox")
			p.see(first, "ADR-0006")
			p.keys(kb.Enter)
			p.arrive("adr-0006.html")
			p.see(".prose table", "An outbox and a relay")
		})
	}
}

func TestAnEntrysScriptsDoNotRunOnTheSite(t *testing.T) {
	parallel(t)
	const attack = `<img src=x onerror="console.log(1)"><script>console.log(2)</script> [go](javascript:console.log(3)) 价格以分存储`
	repository := t.TempDir()
	text := "## ADR-0001 — " + attack + "\n**Status:** Accepted · **By:** " + attack + "\n\n**Applies to.** `" + attack + "`\n\n**Decision.** " + attack +
		"\n\n<a id=receiveIndex name=querySelectorAll></a><img name=createElement>\n"
	if err := os.WriteFile(filepath.Join(repository, "ADR.md"), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	p, dir := openQuiet(t, desktop), writeSite(t, repository)
	p.visit(fileURL(dir) + "/index.html")
	p.see(".rows a", "<script>")
	p.visit(fileURL(dir) + "/adr-0001.html")
	p.press(".prose .unlinked", "go")
	p.do("fill", ".search input", "价格怎么存储")
	p.see(".results a", "<script>")
}

func TestTheDemoLinksToTheSiteOfItsRepository(t *testing.T) {
	parallel(t)
	url, _ := demo(t)
	p := open(t, url, desktop)
	link := run(p, chromedp.Evaluate[string](`document.querySelector("#site").href`))
	p.visit(link)
	p.see(".group[data-state=open]", "Keep carts in Redis")
	p.visit(url)
	p.become(rig.Approver)
	p.choose(card(carts, "open"), "approve")
	p.confirm()
	p.merge("## ADR-0002")
	p.see(reply, "merged")
	p.visit(link)
	p.see(".group[data-state=in-force]", "Keep carts in Redis")
}

func TestThePictureOfTheSite(t *testing.T) {
	if !*picture {
		t.Skip("only with -picture")
	}
	parallel(t)
	p := openQuiet(t, screen{1200, 780, 2})
	p.scheme("light")
	p.visit(fileURL(sampleSite(t)) + "/index.html")
	p.savePicture("site.png")
}
