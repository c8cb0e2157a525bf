package register_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/register"
)

func TestFixRestoresASpoiledFileByteForByte(t *testing.T) {
	spoilers := [][2]string{{"## RFC", "### RFC"}, {"status: open", "status: parked"}, {"id: rfc-00", "id: rfc-99"}, {"status: open", "status:"}}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		s := randomSketch(random)
		texts := s.texts()
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
		for range random.IntN(4) {
			i, spoil := random.IntN(len(texts)), spoilers[random.IntN(len(spoilers))]
			texts[i] = strings.Replace(texts[i], spoil[0], spoil[1], 1)
		}
		files := register.Files{Register: "RFC.md", Content: map[string][]byte{"RFC.md": s.print(texts)}}
		fixed, err := register.Fix(files)
		if err != nil || !bytes.Equal(fixed.Content["RFC.md"], s.with()) || len(fixed.Content) != 1 {
			t.Fatalf("seed %d: %v\ngot  %q\nwant %q", seed, err, fixed.Content["RFC.md"], s.with())
		}
		if !bytes.Equal(files.Content["RFC.md"], s.print(texts)) {
			t.Fatal("Fix changed its argument")
		}
	}
}

// oneSided returns a ledger in which each of links ADRs amends another, which does not say so.
func oneSided(links int, amended func(n int) int) register.Files {
	var b bytes.Buffer
	b.WriteString("# Decisions\n")
	for n := 2 * links; n > 0; n-- {
		fmt.Fprintf(&b, "\n## ADR-%04[1]d — Rule %[1]d\n**Status:** Accepted · **Date:** 2026-01-06", n)
		if n > links {
			fmt.Fprintf(&b, " · **Amends:** ADR-%04d", amended(n-links))
		}
		fmt.Fprintf(&b, "\n\n**Decision.** Rule %d applies.\n\n---\n", n)
	}
	return register.Files{Register: "RFC.md", Ledger: "ADR.md", Content: map[string][]byte{"ADR.md": b.Bytes()}}
}

var linkShapes = []struct {
	name    string
	amended func(n int) int
}{
	{"pairs", func(n int) int { return n }},
	{"all-to-one", func(int) int { return 1 }},
}

func TestFixAnswersEveryOneSidedLink(t *testing.T) {
	for _, shape := range linkShapes {
		fixed, err := register.Fix(oneSided(40, shape.amended))
		if err != nil {
			t.Fatal(err)
		}
		r, answers := registerFrom(t, fixed), 0
		for _, adr := range r.ADRs {
			answers += len(adr.AmendedBy)
		}
		if answers != 40 {
			t.Errorf("%s: %d of 40 links are answered", shape.name, answers)
		}
	}
}

// BenchmarkFixLinks reports the time for each link, which is level if Fix is linear.
func BenchmarkFixLinks(b *testing.B) {
	for _, shape := range linkShapes {
		for _, links := range []int{1500, 15000} {
			b.Run(fmt.Sprint(shape.name, "/", links), func(b *testing.B) {
				files := oneSided(links, shape.amended)
				for b.Loop() {
					if fixed, err := register.Fix(files); err != nil || len(fixed.Changed(files)) != 1 {
						b.Fatal("nothing was fixed: ", err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*links), "µs/link")
			})
		}
	}
}
