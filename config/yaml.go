package config

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// readFile returns the file's tree, nil when there is no file or nothing in it.
// It reports false when the file cannot be read as YAML at all.
func (l *loader) readFile() (*yaml.Node, bool) {
	if l.file == "" {
		return nil, true
	}
	data, err := os.ReadFile(l.file)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		l.add(place{file: l.file}, "%v; give the settings file's path with --config", err)
		return nil, false
	}
	text := decode(data)
	l.lines = strings.Split(text, "\n")
	for i, line := range l.lines {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			l.add(place{file: l.file, line: i + 1}, "this line is not UTF-8 text; save the file as UTF-8")
			return nil, false
		}
	}
	return l.parse(text)
}

// decode undoes what editors and web pages do to a file: a byte order mark,
// UTF-16, other line ends, and spaces that only look like spaces.
func decode(data []byte) string {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data); err == nil {
		data = decoded
	}
	data = bytes.TrimRight(data, "\x1a")
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "").Replace(string(data))
}

func (l *loader) parse(text string) (*yaml.Node, bool) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return root, true
		case err != nil:
			l.syntaxError(err)
			return nil, false
		case len(document.Content) == 0 || isNull(document.Content[0]):
		case root != nil:
			l.add(place{file: l.file, line: document.Line}, "a second YAML document starts here; remove the --- line")
			return nil, false
		default:
			root = document.Content[0]
		}
	}
}

var yamlErrorLine = pattern.Lazy(`^yaml: (?:line (\d+): )?`)

// slips are the usual causes of a syntax error. The parser's own message names
// none of them, and often gives the line of the enclosing block.
var slips = []struct {
	line func() *regexp.Regexp
	fix  string
}{
	{pattern.Lazy(`^ *\t\s*\S`), "YAML is not indented with tabs; use spaces"},
	{pattern.Lazy(`^[^#"']*(: +|- +|[\[,] *)@`), `YAML needs quotes around a value that starts with @; write "@group"`},
	{pattern.Lazy("^```"), "this is a Markdown fence, pasted with the settings; remove the line"},
	{pattern.Lazy(`^ *title: *\{.*\} *[^\s#]`), `YAML needs quotes around a value that starts with {; write title: "{id}: {title}"`},
}

func (l *loader) syntaxError(err error) {
	before := len(l.found)
	for i, line := range l.lines {
		for _, slip := range slips {
			if slip.line().MatchString(line) {
				l.add(place{file: l.file, line: i + 1}, "%s", slip.fix)
			}
		}
	}
	if len(l.found) > before {
		return
	}
	at, message := place{file: l.file}, err.Error()
	if match := yamlErrorLine().FindStringSubmatch(message); match != nil {
		at.line, _ = strconv.Atoi(match[1])
		message = message[len(match[0]):]
	}
	l.add(at, "this is not valid YAML (%s); check the indentation, brackets and quotes from here on", message)
}

// hashValue finds an unquoted #channel, which YAML takes for a comment.
var hashValue = pattern.Lazy(`: +(#[^\s#]+)`)

// swallowed returns the value on a line that YAML took for a comment, if any.
func (l *loader) swallowed(line int) string {
	if line < 1 || line > len(l.lines) {
		return ""
	}
	if match := hashValue().FindStringSubmatch(l.lines[line-1]); match != nil {
		return match[1]
	}
	return ""
}

func isNull(node *yaml.Node) bool {
	return node == nil || node.Kind == yaml.ScalarNode && (node.Tag == "!!null" || strings.TrimSpace(node.Value) == "")
}

// resolve follows an alias to its anchor.
func resolve(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// items returns a list's members. A lone value is a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind != yaml.SequenceNode {
		node = &yaml.Node{Content: []*yaml.Node{node}}
	}
	var members []*yaml.Node
	for _, member := range node.Content {
		if member = resolve(member); !isNull(member) {
			members = append(members, member)
		}
	}
	return members
}
