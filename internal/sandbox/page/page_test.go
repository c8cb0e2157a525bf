package page

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func get(path string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	Handler().ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w
}

func TestThePageAndWhatItLoadsAreServedUnderThePolicy(t *testing.T) {
	paths := []string{"/"}
	for _, m := range regexp.MustCompile(`(?:src|<link [^>]*href)="([^"]+)"`).FindAllStringSubmatch(get("/").Body.String(), -1) {
		paths = append(paths, "/"+m[1])
	}
	if len(paths) == 1 {
		t.Fatal("the page loads nothing")
	}
	for _, path := range paths {
		w := get(path)
		if csp := w.Header().Get("Content-Security-Policy"); w.Code != http.StatusOK || !strings.Contains(csp, "default-src 'none'") {
			t.Errorf("%s: got status %d with the policy %q", path, w.Code, csp)
		}
	}
}

func TestNoScriptMakesMarkupOfAString(t *testing.T) {
	sinks := regexp.MustCompile(`(?:inner|outer|insertAdjacent|set)HTML|DOMParser|document\.write|createContextualFragment|\beval\(`)
	scripts, _ := fs.Glob(embedded, "assets/js/*.js")
	if len(scripts) == 0 {
		t.Fatal("no scripts")
	}
	for _, name := range scripts {
		source, _ := embedded.ReadFile(name)
		if sink := sinks.Find(source); sink != nil {
			t.Errorf("%s uses %s; build nodes with h instead", name, sink)
		}
	}
}

func TestTheSampleHasItsFilesWhereTheBotLooks(t *testing.T) {
	for _, path := range []string{"docs/arch-decisions/RFC.md", "docs/arch-decisions/ADR.md"} {
		if len(Sample()[path]) == 0 {
			t.Errorf("the sample lacks %s", path)
		}
	}
}
