package scope

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestCovers(t *testing.T) {
	for _, c := range []struct {
		pattern, name string
		want          bool
	}{
		{"billing/**", "billing/tax/vat.go", true}, {"billing/**", "billing", true}, {"billing/**", "billing2/a.go", false},
		{"billing", "billing/a.go", true}, {"./billing/", "billing/a.go", true}, {"/billing", "./billing/a.go", true},
		{"billing", "web/billing/a.go", false}, {"billing/*.go", "billing/tax/vat.go", false},
		{"*.sql", "db/1.sql", true}, {"/*.sql", "db/1.sql", false}, {"**/*.{go,ts}", "a/b.ts", true},
		{"services/*/api", "services/cart/api/a.go", true}, {"app/[id]", "app/[id]/page.tsx", true},
		{".", "a.go", true}, {"**", "a/b", true}, {"", "a", false}, {"", "", false}, {"[", "a", false},
		{Quote("a/{b}*"), "a/{b}*", true}, {Quote("a/{b}*"), "a/bc", false},
	} {
		if got := Covers(c.pattern, c.name); got != c.want {
			t.Errorf("Covers(%q, %q) = %v", c.pattern, c.name, got)
		}
	}
}

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"billing/**", "billing/tax/vat.go", true}, {"billing/**", "**/*.sql", true}, {"billing/**", "web/**", false},
		{"billing/**", "bill*/x", true}, {"billing/**", "billing2", false}, {"*.go", "*.sql", false},
		{"{web,api}/**", "billing/**", false}, {"{web,{a,billing}}/**", "billing/**", true}, {"a/*/c", "a/b/d", false},
		{"web/../billing", "billing/**", true}, {"[", "web", true}, {strings.Repeat("{a,b}", 30), "web", true}, {".", "web", true},
	} {
		if Overlap(c.a, c.b) != c.want || Overlap(c.b, c.a) != c.want {
			t.Errorf("Overlap(%q, %q) is not %v", c.a, c.b, c.want)
		}
	}
}

func TestPatternsThatCoverOnePathOverlap(t *testing.T) {
	join := func(most int, items ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(items), 1, most), func(s []string) string { return strings.Join(s, "/") })
	}
	patterns := rapid.SliceOfN(join(3, "a", "b", "*", "**", "a*", "*.x", "?", "[ab]", "{a,b.x}", "{a/b,é}"), 20, 20)
	rapid.Check(t, func(t *rapid.T) {
		name, all := join(3, "a", "b", "ab", "b.x", "é", "[ab]").Draw(t, "path"), patterns.Draw(t, "patterns")
		for _, a := range all {
			for _, b := range all {
				if Covers(a, name) && Covers(b, name) && !Overlap(a, b) {
					t.Fatalf("%q and %q both cover %q", a, b, name)
				}
			}
		}
	})
}

func TestNames(t *testing.T) {
	if !Names("Billing", "billing") || !Names("the data platform (all)", "Data platform") || Names("rebilling", "billing") {
		t.Error("an area's name counts as whole words, in any case")
	}
}

func TestStem(t *testing.T) {
	for pattern, want := range map[string]string{
		"billing/tax.go": "billing/tax.go", "/billing/": "billing", "billing/**": "billing", "api/v*/pay.go": "api",
		"app/[id]/page.tsx": "app", "*.sql": "", "{a,b}/c": "", ".": "",
	} {
		if got := Stem(pattern); got != want {
			t.Errorf("Stem(%q) = %q, want %q", pattern, got, want)
		}
	}
}
