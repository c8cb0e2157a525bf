package richtext

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	mdparser "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// This file reads the two things that people type as in Slack, and that Markdown
// reads otherwise: <address|label>, and a fence that shares a line with its code.

// slackLink is <address|label>. The register may have escaped its bracket, and a
// table its bar.
type slackLink struct {
	ast.BaseInline
	at             text.Segment
	address, label string
}

var (
	slackLinkKind = ast.NewNodeKind("SlackLink")
	slackLinkText = pattern.Lazy(`^\\?<(https?://[^\s<>|\\]+)\\?\|([^<>\n]+)>`)
)

func (l *slackLink) Kind() ast.NodeKind            { return slackLinkKind }
func (l *slackLink) Dump(source []byte, level int) { ast.DumpHelper(l, source, level, nil, nil) }

type slackLinkParser struct{}

func (slackLinkParser) Trigger() []byte { return []byte(`<\`) }

func (slackLinkParser) Parse(_ ast.Node, block text.Reader, _ mdparser.Context) ast.Node {
	line, at := block.PeekLine()
	match := slackLinkText().FindSubmatch(line)
	if match == nil {
		return nil
	}
	block.Advance(len(match[0]))
	return &slackLink{at: at.WithStop(at.Start + len(match[0])), address: string(match[1]), label: string(match[2])}
}

var (
	inLabel   = strings.NewReplacer("[", `\[`, "]", `\]`)
	inAddress = strings.NewReplacer("(", "%28", ")", "%29")
)

// MarkdownLink spells a link in Markdown.
func MarkdownLink(label, address string) string {
	return "[" + inLabel.Replace(label) + "](" + inAddress.Replace(address) + ")"
}

// WithMarkdownLinks respells each <address|label> outside code, so that GitHub
// shows it as a link too.
func WithMarkdownLinks(source string) string {
	if !strings.Contains(source, "|") || !quickToParse(source) {
		return source
	}
	var b strings.Builder
	done := 0
	_ = ast.Walk(parser.Parse(text.NewReader([]byte(source))), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if l, ok := node.(*slackLink); ok && entering {
			b.WriteString(source[done:l.at.Start] + MarkdownLink(l.label, l.address))
			done = l.at.Stop
		}
		return ast.WalkContinue, nil
	})
	return b.String() + source[done:]
}

const fence = "```"

// languages are the words after a fence that are taken for no part of the code.
// Any other word there is shown.
var languages = strings.Fields(`bash c c# c++ console cpp cs csharp css diff dockerfile elixir go golang gradle graphql groovy
	hcl html http ini java javascript js json json5 jsonc jsx kotlin kt lua makefile markdown md mermaid perl php plaintext
	powershell properties proto protobuf py python rb rs ruby rust scala sh shell sql swift terraform text toml ts tsx txt
	typescript xml yaml yml zsh`)

func isLanguage(word string) bool {
	return slices.Contains(languages, strings.ToLower(strings.TrimSpace(word)))
}

// margin is what may stand before a fence of Markdown's own.
var margin = pattern.Lazy(`^(?:[ \t>]|[-*+] |\d+[.)] )*`)

// withOwnFenceLines gives each fence that was typed as in Slack a line of its
// own. It leaves Markdown's fences as they are.
func withOwnFenceLines(source string) string {
	if !strings.Contains(source, fence) {
		return source
	}
	lines := strings.Split(source, "\n")
	var out []string
	spare := false // Markdown missed the end of a block, so the register may have closed it again
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		indent := margin().FindString(line)
		words := line[len(indent):]
		before, first, found := strings.Cut(words, fence)
		if strings.HasPrefix(words, "~~~") || strings.HasPrefix(words, fence+"`") {
			end := closingLine(lines, i, words[:len(words)-len(strings.TrimLeft(words, words[:1]))])
			out, i = append(out, lines[i:min(end+1, len(lines))]...), end
			continue
		}
		if spare && line == fence && (i+1 == len(lines) || lines[i+1] == "") {
			spare = false
			continue
		}
		if code, after, closed := strings.Cut(first, fence); closed && before+strings.TrimSpace(after) == "" {
			inner := continuation(indent)
			out = append(out, indent+fence, inner+code, inner+fence)
			continue
		}
		if !found || strings.Contains(first, fence) || strings.HasPrefix(first, "`") || strings.Count(before, "`")%2 == 1 {
			out = append(out, line)
			continue
		}
		end := i + 1
		for end < len(lines) && !strings.Contains(lines[end], fence) {
			end++
		}
		if before == "" {
			// Code that holds a fence is Markdown's, unless the fence ends a line.
			own := closingLine(lines, i, fence)
			if end == own || own < len(lines) && (isLanguage(first) || !strings.HasSuffix(strings.TrimSpace(lines[end]), fence) && first == "") {
				out, i = append(out, lines[i:min(own+1, len(lines))]...), own
				continue
			}
		}
		if end == len(lines) {
			out = append(out, line)
			continue
		}
		if before != "" {
			out = append(out, indent+before)
		}
		last, after, _ := strings.Cut(lines[end], fence)
		code := slices.Concat([]string{first}, lines[i+1:end], []string{last})
		if first == "" || isLanguage(first) {
			code = code[1:]
		}
		out = append(out, fence, strings.TrimRight(strings.Join(code, "\n"), " \n"), fence)
		lines[end], i, spare = after, end-1, true // what follows the fence is read again
	}
	return strings.Join(out, "\n")
}

// closingLine returns the line that ends the fence opened at a line, or len(lines).
func closingLine(lines []string, opened int, marks string) int {
	for i := opened + 1; i < len(lines); i++ {
		if words := strings.Trim(lines[i], " \t>"); strings.HasPrefix(words, marks) && strings.Trim(words, marks[:1]) == "" {
			return i
		}
	}
	return len(lines)
}

// continuation is the margin of the lines below one that opens with indent.
func continuation(indent string) string {
	return strings.Map(func(r rune) rune {
		if r == '>' || r == '\t' {
			return r
		}
		return ' '
	}, indent)
}
