package page

import (
	"bytes"
	"flag"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/testenv"
)

var picture = flag.Bool("picture", false, "save the pictures in docs/; the pages look best with the Inter font installed")

// To take it again: go test ./internal/e2e/page -run Picture -picture
func TestThePictureInTheREADME(t *testing.T) {
	if !*picture {
		t.Skip("only with -picture")
	}
	parallel(t)
	url, _ := demo(t)
	p := open(t, url, screen{1280, 900, 2})
	p.become(rig.Member)
	p.choose(card(carts, "open"), "revise")
	p.do("replace", field("proposal"), "30 days", "14 days")
	p.submit(nil)
	p.merge("14 days")
	p.miss(card(carts, "open"), "#1")
	p.become(rig.Author)
	p.reply("Agreed: hardly any cart comes back after two weeks.")
	p.become(rig.Approver)
	p.choose(card(carts, "open"), "approve")
	p.confirm()
	p.see(card(carts, "waiting"), "#2")
	p.see(reply, "approved")
	p.merge("## ADR-0002")
	p.see(reply, "merged")
	p.read(rig.ADRFile, "ADR-0002")
	p.do("pose", card(carts, "promoted"))
	p.savePicture("demo.png")
}

// savePicture puts a screenshot in docs/.
func (p *tab) savePicture(name string) {
	t := p.t
	shot, err := png.Decode(bytes.NewReader(run(p, chromedp.CaptureScreenshot())))
	if err != nil {
		t.Fatal(err)
	}
	var small bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&small, paletted(shot)); err != nil {
		t.Fatal(err)
	}
	if small.Len() >= 300_000 {
		t.Fatalf("the picture has %d bytes; keep it under 300 KB", small.Len())
	}
	if err := os.WriteFile(filepath.Join(testenv.Root(), "docs", name), small.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

// paletted reduces a picture to 256 colours. It picks them one by one, each time
// the colour that is commonest and furthest from those that it has.
func paletted(from image.Image) *image.Paletted {
	counts, bounds := map[color.RGBA]int{}, from.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			counts[color.RGBAModel.Convert(from.At(x, y)).(color.RGBA)]++
		}
	}
	var palette color.Palette
	loss := map[color.RGBA]int{}
	for next := (color.RGBA{255, 255, 255, 255}); len(palette) < 256; {
		palette = append(palette, next)
		last, worst := next, 0
		for c, n := range counts {
			r, g, b := int(c.R)-int(last.R), int(c.G)-int(last.G), int(c.B)-int(last.B)
			if now := n * (r*r + g*g + b*b); len(palette) == 1 || now < loss[c] {
				loss[c] = now
			}
			if loss[c] > worst {
				next, worst = c, loss[c]
			}
		}
	}
	to := image.NewPaletted(bounds, palette)
	draw.Draw(to, bounds, from, bounds.Min, draw.Src)
	return to
}
