package site

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/rfcgate/rfcgate/register"
)

const (
	ledgerFile = "docs/arch-decisions/ADR.md"
	png        = "\x89PNG\r\n\x1a\n pixels"
)

func repository(files map[string]string) fs.FS {
	tree := fstest.MapFS{}
	for name, content := range files {
		tree[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return tree
}

func source(t testing.TB, repository fs.FS) Source {
	t.Helper()
	files, err := register.LoadLayout(repository, register.Layout{})
	if err != nil {
		t.Fatal(err)
	}
	r, err := register.Parse(files)
	if err != nil {
		t.Fatal(err)
	}
	return Source{Title: "shop", Register: r, Files: files, Repository: repository}
}

// build holds every site to the promises: nothing runs, and every address works.
func build(t testing.TB, from Source) Site {
	t.Helper()
	s, err := Build(from)
	if err != nil {
		t.Fatal(err)
	}
	for name := range s.Files {
		if !strings.HasSuffix(name, ".html") {
			continue
		}
		if all := find(t, s, name, ""); len(slices.DeleteFunc(all, func(n *html.Node) bool { return n.DataAtom != atom.Script })) != 1 {
			t.Errorf("%s has a script beside the site's", name)
		}
		for _, n := range find(t, s, name, "") {
			if _, ok := allowed(n.DataAtom); !ok && hasClass(n.Parent, "prose") {
				t.Errorf("%s has a <%s> of an entry's", name, n.Data)
			}
			for _, a := range n.Attr {
				if strings.HasPrefix(a.Key, "on") || a.Key == "style" || a.Key == "srcset" {
					t.Errorf("%s has %s=%q", name, a.Key, a.Val)
				} else if (a.Key == "href" || a.Key == "src") && !works(t, s, name, a) {
					t.Errorf("%s has %s=%q, which is not in the site", name, a.Key, a.Val)
				}
			}
		}
	}
	return s
}

func works(t testing.TB, s Site, page string, a html.Attribute) bool {
	if a.Key == "src" && strings.HasPrefix(a.Val, "data:image/") {
		return true
	}
	u, err := url.Parse(a.Val)
	if err != nil || u.Scheme != "" || u.Host != "" {
		return err == nil && a.Key == "href" && slices.Contains([]string{"http", "https", "mailto"}, u.Scheme)
	}
	if u.Path != "" {
		page = u.Path
	}
	return s.Files[page] != nil && (u.Fragment == "" || slices.ContainsFunc(find(t, s, page, ""), func(n *html.Node) bool {
		id, _ := attribute(n, "id")
		return id == u.Fragment
	}))
}

// hasClass reports whether a node or one above it has a class.
func hasClass(n *html.Node, class string) bool {
	classes, _ := attribute(n, "class")
	return slices.Contains(strings.Fields(classes), class) || n.Parent != nil && hasClass(n.Parent, class)
}

// find returns a page's outermost elements of a class, or with "" all its elements.
func find(t testing.TB, s Site, page, class string) (found []*html.Node) {
	t.Helper()
	doc, err := html.Parse(bytes.NewReader(s.Files[page]))
	if err != nil || s.Files[page] == nil {
		t.Fatalf("%s: %v; the site has %v", page, err, slices.Sorted(maps.Keys(s.Files)))
	}
	for n := range doc.Descendants() {
		if n.Type == html.ElementNode && (class == "" || hasClass(n, class) && !hasClass(n.Parent, class)) {
			found = append(found, n)
		}
	}
	return found
}

func wordsIn(t testing.TB, s Site, page, class string) string {
	t.Helper()
	var all []string
	for _, n := range find(t, s, page, class) {
		all = append(all, words(n))
	}
	return strings.Join(all, " | ")
}

// listed returns the front page's entries: "open: rfc-0002 rfc-0001; (parked): rfc-0003".
func listed(t testing.TB, s Site) string {
	var groups []string
	for _, group := range find(t, s, frontPage, "group") {
		line, _ := attribute(group, "data-state")
		if _, hidden := attribute(group, "hidden"); hidden {
			line = "(" + line + ")"
		}
		line += ":"
		for n := range group.Descendants() {
			if href, ok := attribute(n, "href"); ok {
				line += " " + strings.TrimSuffix(href, ".html")
			}
		}
		groups = append(groups, line)
	}
	return strings.Join(groups, "; ")
}

func shop(t testing.TB) Site { return build(t, source(t, os.DirFS("testdata/shop"))) }

func TestTheFrontPageShowsWhatIsOpenAndInForce(t *testing.T) {
	s := shop(t)
	want := "open: rfc-0006 rfc-0005; in-force: adr-0008 adr-0007 adr-0006 adr-0003; (parked): rfc-0004; " +
		"(retired): adr-0005 adr-0004 adr-0002 adr-0001; (withdrawn): rfc-0003; (promoted): rfc-0002 rfc-0001"
	if got := listed(t, s); got != want || s.Warnings != nil {
		t.Errorf("got %s\nwith %v", got, s.Warnings)
	}
	if got := wordsIn(t, s, frontPage, "choices"); !strings.HasSuffix(got, "All areas billing checkout services/email storefront") {
		t.Errorf("the filters are %s", got)
	}
}

func TestABannerNamesTheEndOfTheChain(t *testing.T) {
	s := shop(t)
	for page, want := range map[string]string{
		"adr-0008": "",
		"adr-0002": "No longer in force. Superseded by ADR-0006. ADR-0006 Send order events through an outbox",
		"rfc-0001": "Not in force. ADR-0002 is superseded by ADR-0006. ADR-0006 Send order events through an outbox",
		"adr-0005": "No longer in force. Deprecated.",
		"adr-0003": "In force, with changes. Amended by ADR-0007. ADR-0007 Round tax once for each invoice",
		"rfc-0002": "Decided. This is the proposal. What is in force is its decision: ADR-0008 Keep carts in Redis",
		"rfc-0003": "Withdrawn. This proposal was not adopted, and is not in force.",
		"rfc-0006": "Not decided yet. This is a proposal, and is not in force.",
	} {
		if got := wordsIn(t, s, page+".html", "banner"); got != want {
			t.Errorf("%s: %q", page, got)
		}
	}
	for page, want := range map[string]string{"adr-0008": "Proposed asRFC-0002", "rfc-0002": "Decided inADR-0008", "adr-0006": "Decidersthe platform team"} {
		if got := wordsIn(t, s, page+".html", "facts"); !strings.Contains(got, want) || strings.Contains(got, "Status") {
			t.Errorf("%s: %q", page, got)
		}
	}
}

func TestThePictureHasAnArrowForEachLink(t *testing.T) {
	var text strings.Builder
	for n, status := range []string{"", "", " · **Amends:** ADR-0002", " · **Supersedes:** ADR-0001", ""} {
		fmt.Fprintf(&text, "## ADR-%04d — T\n**Status:** Accepted%s\n\n", n+1, status)
	}
	text.WriteString("## ADR-0006 — T\n**Status:** Accepted · **Amends:** ADR-0003, ADR-0004\n")
	b := &builder{Source: source(t, repository(map[string]string{ledgerFile: text.String()})), byID: map[string]*entry{}, byPath: map[string][]*entry{}}
	b.collect()
	all := families(b.entries)
	if len(all) != 1 || len(all[0].Members) != 5 {
		t.Fatalf("got %+v", all)
	}
	// The rows are 6, 4, 3, 2 and 1. Arrows that overlap are in different lanes.
	want := "[{amends 25 12.8000% 14.4000% 27.2000%} {amends 13 12.8000% 34.4000% 47.2000%} {amends 25 52.8000% 14.4000% 67.2000%} {supersedes 1 32.8000% 54.4000% 87.2000%}]"
	if got := fmt.Sprint(all[0].Arrows); got != want {
		t.Errorf("got %s", got)
	}
}

func TestEveryLayoutHasOnePageForEachEntry(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"a ledger's folder": {map[string]string{
			"docs/adr/0001-a.md":         "# 1. A\n\n## Status\n\nSuperseded by [2. B](billing/0002-b.md)\n",
			"docs/adr/billing/0002-b.md": "# B\n\nSee [A](../0001-a.md).",
			"docs/adr/0003-c.md":         "---\nstatus: on hold\n---\n# C",
			"docs/adr/0003-d.md":         "---\nstatus: proposed\n---\n# D",
			"docs/adr/0004-e.md":         "---\nstatus: bogus\n---\n# E",
			"docs/adr/template.md":       "# Title",
		}, "open: adr-0003-1; in-force: adr-0002; (parked): adr-0003; (retired): adr-0001; (other): adr-0004"},
		"files named by date": {map[string]string{
			"docs/adr/20260101-old.md":   "# Old\n\n- Status: superseded by [20260202-new](20260202-new.md)\n",
			"docs/adr/20260202-new.md":   "# New\n\n- Status: accepted\n",
			"docs/adr/20260303-größe.md": "# Größe\n\n- Status: rejected\n",
		}, "in-force: 20260202-new; (retired): 20260101-old; (withdrawn): 20260303-gr-e"},
		"proposals that are their own record": {map[string]string{
			register.LayoutFile: "registers: [{proposals: text}]",
			"text/0001-a.md":    "# Summary\n\nA.",
			"text/0002-b.md":    "---\nstatus: draft\n---\n# B",
			"text/history.md":   "---\nstatus: draft\n---\n# History",
		}, "open: rfc-0002 history-1; in-force: rfc-0001"},
		"proposals and a ledger": {map[string]string{
			register.LayoutFile: "registers: [{proposals: text, ledger: ADR.md}]",
			"text/0001-a.md":    "---\nstatus: accepted\n---\n# A",
			"ADR.md":            "## ADR-0001 — A\n**Status:** Accepted\n",
		}, "in-force: adr-0001; (promoted): rfc-0001"},
	} {
		if s := build(t, source(t, repository(c.files))); listed(t, s) != c.want || s.Warnings != nil {
			t.Errorf("%s: got %s\nwith %v", name, listed(t, s), s.Warnings)
		}
	}
}

func TestAreaOf(t *testing.T) {
	for pattern, want := range map[string]string{
		"billing": "billing", "./billing/tax/**": "billing", "/billing/": "billing", "src/lib/cart/*.ts": "src/lib/cart", "src/**": "src", "**/*.sql": "**/*.sql",
	} {
		if got := areaOf(pattern); got != want {
			t.Errorf("%s: got %s", pattern, got)
		}
	}
}

// withBody returns a repository whose ADR-0001 has a body.
func withBody(body string) map[string]string {
	return map[string]string{
		ledgerFile: "## ADR-0002 — Other\n**Status:** Accepted\n\n### Größe & cost\n\n[shared]: https://example.com/shared\n\n" +
			"## ADR-0001 — Title\n**Status:** Accepted\n\n" + body + "\n",
		"docs/a b.png": png, "docs/secret.png": "a secret", "cart.go": "package shop", ".git/x.png": png,
		"docs/drawing.svg": `<svg onload="alert(1)"/>`,
	}
}

var bodies = map[string]string{
	// Nothing runs.
	`<script>alert(1)</script>`:                         `&lt;script&gt;alert(1)&lt;/script&gt;`,
	`<svg onload=alert(1)><iframe src=//example.com>`:   `<p>&lt;svg onload=alert(1)&gt;&lt;iframe src=//example.com&gt;</p>`,
	`<b onclick="alert(1)" style="x" class="top">a</b>`: `<p><b>a</b></p>`,
	`[a](javascript:alert(1))`:                          `<p><span class="unlinked" title="This link is not a web address">a</span></p>`,
	`<a href=" jaVa&#9;script:alert(1)">a</a>`:          `<p><span class="unlinked" title="This link is not a web address">a</span></p>`,
	`<a href="#x" href="javascript:alert(1)">a</a>`:     `<p><span class="unlinked" title="#x is not on this site">a</span></p>`,
	`![a](data:text/html,<script>)`:                     `<p><span class="absent-image" title="This image is not a web address">a</span></p>`,
	`![a](../drawing.svg)`:                              `<p><img src="data:image/svg+xml;base64,PHN2ZyBvbmxvYWQ9ImFsZXJ0KDEpIi8+" alt="a"/></p>`,
	`</div></article><div><b id="page-content">a`:       `&lt;/article&gt;<div><b id="page-content-1">a</b></div>`,

	// Only the repository's images are published.
	`![a](../a%20b.png)`:                  `<p><img src="images/a-b-HASH.png" alt="a"/></p>`,
	`<img src="/docs/a b.png" onerror=x>`: `<img src="images/a-b-HASH.png" alt="Image"/>`,
	`![a](../secret.png)`:                 `<p><span class="absent-image" title="This image is not a PNG, JPEG, GIF, WebP or SVG image of at most 20 MB">a</span></p>`,
	`![a](/.git/x.png)`:                   `<p><span class="absent-image" title="This image is outside the repository">a</span></p>`,
	`![a](..%2f..%2f..%2fx.png)`:          `<p><span class="absent-image" title="This image is outside the repository">a</span></p>`,
	`[a](file:///etc/passwd)`:             `<p><span class="unlinked" title="This link is not a web address">a</span></p>`,
	`![a](https://example.com/a.png)`:     `<p><a class="absent-image" href="https://example.com/a.png">a</a></p>`,

	// Links that work on GitHub work here.
	`[a](#adr-0002--other) [b](ADR.md) [c][shared]`: `<p><a href="adr-0002.html">a</a> <a href="index.html">b</a> <a href="https://example.com/shared">c</a></p>`,
	`[a](#Größe--cost)`:                             `<p><a href="adr-0002.html#gr%C3%B6%C3%9Fe--cost">a</a></p>`,
	"As ADR-0002, not `ADR-0002` or RFC-7231.":      `<p>As <a href="adr-0002.html" title="Other (in force)">ADR-0002</a>, not <code>ADR-0002</code> or RFC-7231.</p>`,

	// Words are kept.
	`A List<String> of <id>. <!-- aside -->`:   `<p>A List&lt;String&gt; of &lt;id&gt;. </p>`,
	"- [x] a\n- [ ] b":                         "<ul><li>☑ a</li><li>☐ b</li></ul>",
	"**Decision.** Do it.\n\n**Note.** Soon.":  `<h2 id="decision">Decision</h2><p> Do it.</p><p><strong>Note.</strong> Soon.</p>`,
	"#### A\n\n###### A":                       `<h2 id="a">A</h2><h3 id="a-1">A</h3>`,
	"```go\nreturn \"<b>\" // c\n```":          `<pre tabindex="0" data-language="go"><code class="language-go"><span class="keyword">return</span> <span class="string">&#34;&lt;b&gt;&#34;</span> <span class="comment">// c</span></code></pre>`,
	"<details><summary>a</summary>b</details>": `<details><summary>a</summary>b</details>`,
}

func TestWhatBecomesOfAnEntrysText(t *testing.T) {
	for body, want := range bodies {
		s := build(t, source(t, repository(withBody(body))))
		got := strings.ReplaceAll(string(inner(find(t, s, "adr-0001.html", "prose")[0])), "\n", "")
		if want = strings.Replace(want, "HASH", record("", []byte(png)).sum[:12], 1); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
		for name, content := range s.Files {
			if bytes.Contains(content, []byte("a secret")) {
				t.Errorf("%s put a file that is no image in %s", body, name)
			}
		}
	}
}

func FuzzNothingRunsAndNoLinkBreaks(f *testing.F) {
	for body := range bodies {
		f.Add(body)
	}
	f.Add(strings.Repeat("<div>", 600) + "a[^1]\n\n[^1]: b")
	f.Add("a[^1]\n\n[^1]: b")
	f.Fuzz(func(t *testing.T, text string) {
		files := withBody(text)
		line, _, _ := strings.Cut(text, "\n")
		files[ledgerFile] += fmt.Sprintf("\n## ADR-0003 — %s\n**Status:** %[1]s · **By:** %[1]s\n\n**Applies to.** `%[1]s`\n", line)
		loaded, err := register.Load(repository(files), "", "")
		if _, unfit := register.Parse(loaded); err == nil && unfit == nil {
			build(t, source(t, repository(files)))
		}
	})
}

func TestNoSymbolicLinkPublishesAPrivateFile(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, repository(map[string]string{
		"private/a.png": png + "private", "private/0002-b.md": "# Private",
		"repo/docs/adr/0001-a.md": "# A\n\n![a](out.png) ![b](folder/a.png) [c](out.png) ![d](in.png)", "repo/real.png": png,
		"repo/.env": "private", "repo/.git/config": "private", "repo/notes/moved.md": "# Moved",
	})); err != nil {
		t.Fatal(err)
	}
	for name, to := range map[string]string{
		"out.png": "../../../private/a.png", "folder": filepath.Join(dir, "private"), "0002-b.md": "../../../private/0002-b.md", "in.png": "../../real.png",
		"0003-c.md": "../../.env", "0004-d.md": "../../.git/config", "0005-e.md": "0003-c.md", "0006-f.md": "../../notes/moved.md",
	} {
		if err := os.Symlink(to, filepath.Join(dir, "repo/docs/adr", name)); err != nil {
			t.Skip(err)
		}
	}
	root, err := os.OpenRoot(filepath.Join(dir, "repo"))
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	from := source(t, os.DirFS(root.Name()))
	from.Repository, from.FileURL = root.FS(), "https://example.com/"
	s := build(t, from)
	for name, content := range s.Files {
		if bytes.Contains(bytes.ToLower(content), []byte("private")) {
			t.Errorf("%s holds a private file", name)
		}
	}
	if s.Files["adr-0006.html"] == nil {
		t.Error("a link to a Markdown file of the repository has no page")
	}
	if page := string(s.Files["adr-0001.html"]); len(s.Warnings) < 4 || !strings.Contains(page, `src="images/in-`) || strings.Contains(page, "example.com/docs/adr/out.png") {
		t.Errorf("got %v\n%s", s.Warnings, page)
	}
}

func TestTheScriptIsUnder30KB(t *testing.T) {
	size := 0
	for name, content := range shop(t).Files {
		if strings.HasSuffix(name, ".js") && name != "assets/search-index.js" {
			size += len(content)
		}
	}
	if size == 0 || size >= 30_000 {
		t.Errorf("it has %d bytes", size)
	}
}

// chain returns a ledger in which each decision supersedes the last, and amends the first.
func chain(entries int) fs.FS {
	var text strings.Builder
	for n := entries; n > 0; n-- {
		fmt.Fprintf(&text, "## ADR-%04d — Decision %[1]d\n**Status:** Accepted", n)
		if n > 2 {
			fmt.Fprintf(&text, " · **Supersedes:** ADR-%04d · **Amends:** ADR-0001", n-1)
		}
		fmt.Fprintf(&text, "\n\n**Applies to.** `area%d/**`\n\n**Decision.** As [before](#adr-%04d). %s\n", n%20, max(n-1, 1),
			strings.Repeat("Carts move out of `memory`, so that a *deploy* no longer empties them all.\n", 25))
	}
	return repository(map[string]string{ledgerFile: text.String()})
}

// Memory stands in for time, which a test cannot measure. Buffers that double account for the margin.
func TestTenTimesTheEntriesAllocateAboutTenTimesAsMuch(t *testing.T) {
	allocated := func(entries int) uint64 {
		from := source(t, chain(entries))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _ = Build(from)
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	allocated(1) // compiles the templates
	if few, many := allocated(100), allocated(1000); many > 12*few {
		t.Errorf("%d bytes, then %d", few, many)
	}
}

// BenchmarkSite reads, builds and writes.
func BenchmarkSite(b *testing.B) {
	for _, entries := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(entries), func(b *testing.B) {
			files := chain(entries)
			for b.Loop() {
				s, err := Build(source(b, files))
				if err == nil {
					err = s.Write(b.TempDir())
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
