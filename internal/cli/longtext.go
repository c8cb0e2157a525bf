package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxText bounds what is read for one flag. It is above the limit of an entry,
// which package register enforces, and stops only an endless input.
const maxText = 4 << 20

// longText is a value that comes as --NAME TEXT, as --NAME-file FILE, or from
// standard input when either is "-". After readTexts, value holds it.
type longText struct {
	name, value, file string
	given             bool // though it may be empty
}

func (t *longText) add(cmd *cobra.Command, name, usage string) {
	t.name = name
	cmd.Flags().StringVar(&t.value, name, "", usage+"; `TEXT`, or - for standard input")
	cmd.Flags().StringVar(&t.file, name+"-file", "", "read --"+name+" from `FILE`")
}

// addFile adds a value that comes only as --NAME-file FILE.
func (t *longText) addFile(cmd *cobra.Command, name, usage string) {
	t.name = name
	cmd.Flags().StringVar(&t.file, name+"-file", "", usage+"; `FILE`, or - for standard input")
}

// flag returns the flag by which the value was given.
func (t *longText) flag() string {
	if t.file != "" {
		return "--" + t.name + "-file"
	}
	return "--" + t.name
}

// required refuses an empty value.
func (t *longText) required(what string) error {
	if t.value == "" {
		return usagef("--%s is missing or empty; %s", t.name, what)
	}
	return nil
}

// readTexts fetches the values. It comes before the lock, since it may wait on a person.
func (a *app) readTexts(cmd *cobra.Command, from string, texts ...*longText) error {
	var piped *longText
	for _, t := range texts {
		inline, filed := cmd.Flags().Changed(t.name), cmd.Flags().Changed(t.name+"-file")
		t.given = inline || filed
		switch {
		case inline && filed:
			return usagef("give --%[1]s or --%[1]s-file, not both", t.name)
		case filed && t.file == "":
			return usagef("--%s-file is empty; name a file", t.name)
		case t.value != "-" && t.file != "-":
		case piped != nil:
			return usagef("%s and %s cannot both come from standard input; put one in a file", piped.flag(), t.flag())
		default:
			piped = t
		}
	}
	for _, t := range texts {
		data, err := []byte(t.value), error(nil)
		if t == piped {
			data, err = readUntil(cmd.Context(), func() ([]byte, error) { return readBounded(a.stdin) })
		} else if t.file != "" {
			data, err = readUntil(cmd.Context(), func() ([]byte, error) { return readTextFile(under(from, t.file)) })
		}
		if err == nil {
			t.value, err = decodeText(data)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.flag(), err)
		}
	}
	return nil
}

// readUntil gives up on a read when ctx ends, which a terminal's or a pipe's does not do itself.
func readUntil(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var (
		data []byte
		err  error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		data, err = read()
	}()
	select {
	case <-done:
		return data, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func readTextFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readBounded(file)
}

func readBounded(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxText+1))
	if len(data) > maxText {
		return nil, fmt.Errorf("the text is over %d MB; shorten it, and link to the rest", maxText>>20)
	}
	return data, err
}

// decodeText reads what editors and shells save, PowerShell's UTF-16 included.
func decodeText(data []byte) (string, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	data, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil {
		return "", err
	}
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data)), "\n")
	for i, line := range lines {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", fmt.Errorf("line %d is not UTF-8 text; save it as UTF-8", i+1)
		}
	}
	return strings.TrimLeft(strings.TrimRight(strings.Join(lines, "\n"), " \t\n"), "\n"), nil
}
