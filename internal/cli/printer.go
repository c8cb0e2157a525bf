package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"
)

// colour is an ANSI graphics code.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// printer writes a command's result. Everything passes through printable, so
// the only control sequences that reach a terminal are the printer's own colours.
type printer struct {
	out      *bufio.Writer
	coloured bool
}

// printer returns a printer on standard output. Its flush reports any write error.
func (a *app) printer() *printer {
	capable := a.getenv("TERM") != "" && a.getenv("TERM") != "dumb" || a.getenv("WT_SESSION") != ""
	return &printer{bufio.NewWriterSize(a.stdout, 32<<10), capable && a.getenv("NO_COLOR") == "" && isTerminal(a.stdout)}
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice != 0
}

func (p *printer) paint(c colour, text string) {
	text = printable(text)
	if p.coloured && c != plain {
		line := strings.TrimRight(text, "\r\n")
		text = "\x1b[" + string(c) + "m" + line + "\x1b[0m" + text[len(line):]
	}
	_, _ = p.out.WriteString(text)
}

func (p *printer) printf(format string, args ...any) { p.paint(plain, fmt.Sprintf(format, args...)) }

func (p *printer) flush() error { return p.out.Flush() }

// printJSON writes a whole result as JSON.
func (a *app) printJSON(value any) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := io.WriteString(a.stdout, printable(text.String()))
	return err
}

// printable spells out the characters that could drive a terminal or reorder
// its text. The spelling is JSON's, so JSON keeps its meaning.
func printable(text string) string {
	var out []byte
	done := 0
	for i, r := range text {
		switch {
		case r >= ' ' && r <= '~', r == '\n', r == '\t', strings.HasPrefix(text[i:], "\r\n"):
		case unicode.IsControl(r), r >= 0x202a && r <= 0x202e, r >= 0x2066 && r <= 0x2069, r == utf8.RuneError:
			_, size := utf8.DecodeRuneInString(text[i:])
			out = fmt.Appendf(out, `%s\u%04x`, text[done:i], r)
			done = i + size
		}
	}
	if done == 0 {
		return text
	}
	return string(out) + text[done:]
}

// count spells a number with its noun: "1 error", "2 errors".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
