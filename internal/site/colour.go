package site

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// Each named group of a grammar is a class of the stylesheet.
const (
	quoted   = `|(?P<string>"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*')`
	keywords = `|(?P<keyword>\b(?:async|await|break|case|catch|class|const|continue|def|defer|else|enum|export|extends|false|final|fn|for|func|function|if|impl|` +
		`implements|import|interface|let|new|nil|null|package|private|public|return|static|struct|switch|throw|throws|true|try|var|void|while)\b)`
)

var (
	likeC      = pattern.Lazy(`(?P<comment>//.*|/\*(?s:.*?)(?:\*/|\z))` + quoted + keywords)
	likePython = pattern.Lazy(`(?P<comment>#.*)` + quoted + keywords)
	likeShell  = pattern.Lazy(`(?P<comment>(?m:^|\s)#.*)` + quoted)
	likeDiff   = pattern.Lazy(`(?m)(?P<added>^\+.*)|(?P<removed>^-.*)`)
	likeSQL    = pattern.Lazy(`(?P<comment>--.*)` + quoted + `|(?P<keyword>\b(?i:alter|and|as|by|create|default|delete|drop|foreign|from|group|in|index|insert|into|` +
		`join|key|limit|not|null|on|or|order|primary|references|returning|select|set|table|unique|update|values|where|with)\b)`)
)

func grammar(language string) *regexp.Regexp {
	switch strings.ToLower(language) {
	case "c", "cpp", "cs", "csharp", "go", "java", "javascript", "js", "json", "jsx", "kotlin", "proto", "protobuf", "rust", "scala", "swift", "ts", "tsx", "typescript":
		return likeC()
	case "py", "python", "rb", "ruby":
		return likePython()
	case "bash", "dockerfile", "hcl", "properties", "sh", "shell", "toml", "yaml", "yml":
		return likeShell()
	case "diff":
		return likeDiff()
	case "sql":
		return likeSQL()
	}
	return nil
}

// colour marks the comments, strings and keywords of a block of code. It guesses, and changes no text.
func colour(code *html.Node, language string) {
	rest, g := code.LastChild, grammar(language)
	if g == nil || rest == nil || rest.Type != html.TextNode {
		return
	}
	text, done := rest.Data, 0
	for _, m := range g.FindAllStringSubmatchIndex(text, -1) {
		group := 1
		for m[2*group] < 0 {
			group++
		}
		code.InsertBefore(textNode(text[done:m[0]]), rest)
		code.InsertBefore(set(element("span", textNode(text[m[0]:m[1]])), "class", g.SubexpNames()[group]), rest)
		done = m[1]
	}
	rest.Data = text[done:]
}
