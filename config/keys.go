package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"
)

// setter takes one key's value.
type setter func(node *yaml.Node, at place)

// keys are the keys that a mapping may have.
type keys map[string]setter

type pair struct{ key, value *yaml.Node }

// mapping hands each key of node to its setter. It returns the keys that were
// meant but misspelled, so that they are not also called missing.
func (l *loader) mapping(node *yaml.Node, name string, known keys) (misspelled []string) {
	for _, p := range l.pairs(node, name) {
		at := place{l.file, p.key.Line, name}.child(p.key.Value)
		if set, ok := known[p.key.Value]; ok {
			set(p.value, at)
		} else {
			misspelled = append(misspelled, l.unknownKey(p, at, known))
		}
	}
	return misspelled
}

func (l *loader) section(known keys) setter {
	return func(node *yaml.Node, at place) { l.mapping(node, at.name, known) }
}

// pairs returns a mapping's own pairs, and those that it merges in with <<.
func (l *loader) pairs(node *yaml.Node, name string) []pair {
	if isNull(node) {
		return nil
	}
	if node.Kind != yaml.MappingNode {
		l.add(place{l.file, node.Line, name}, "expected lines of the form key: value, with a space after the colon")
		return nil
	}
	var all []pair
	lines := map[string]int{}
	for queue := []*yaml.Node{node}; len(queue) > 0; queue = queue[1:] {
		for kv := range slices.Chunk(queue[0].Content, 2) {
			key, value := kv[0], resolve(kv[1])
			first, seen := lines[key.Value]
			switch {
			case key.Tag == "!!merge":
				queue = append(queue, l.merged(key, value, lines)...)
			case !seen:
				lines[key.Value] = key.Line
				all = append(all, pair{key, value})
			case queue[0] == node:
				l.add(place{l.file, key.Line, name}.child(key.Value), "already set on line %d; keep one of the two", first)
			}
		}
	}
	return all
}

// merged returns the mappings that a << key names. Each such key counts once,
// which ends a cycle of anchors.
func (l *loader) merged(key, value *yaml.Node, seen map[string]int) []*yaml.Node {
	id := fmt.Sprintf("<<%d:%d", key.Line, key.Column)
	if seen[id]++; seen[id] > 1 {
		return nil
	}
	sources := items(value)
	if slices.ContainsFunc(sources, func(n *yaml.Node) bool { return n.Kind != yaml.MappingNode }) {
		l.add(place{l.file, key.Line, "<<"}, "only key: value lines can be merged; name an anchor of those")
		return nil
	}
	return sources
}

// unknownKey reports a key, and returns the one that was probably meant.
func (l *loader) unknownKey(p pair, at place, known keys) string {
	key := p.key.Value
	if variable := cmp.Or(variableForKey(at.name), variableForValue(p.value.Value)); variable != "" {
		l.refuseSecret(at, variable)
		return ""
	}
	if home := l.home(key); home != "" {
		l.add(at, "unknown key here; move it %s", home)
		return key
	}
	names := slices.Sorted(maps.Keys(known))
	best, near := nearest(key, names)
	if near {
		l.add(at, "unknown key; did you mean %s?", best)
		return best
	}
	l.add(at, "unknown key; the nearest is %s, and the keys here are %s", best, strings.Join(names, ", "))
	return ""
}

// home says where a key belongs.
func (l *loader) home(key string) string {
	var homes []string
	for home, known := range map[string]keys{
		"to the top level":                     l.topKeys(&Config{}),
		"under slack":                          l.slackKeys(&Slack{}),
		"under github":                         l.githubKeys(&GitHub{}),
		"into an item of registers":            l.registerKeys(&draft{}),
		"under pull_requests, in its register": l.pullRequestKeys(&PullRequests{}),
	} {
		if known[key] != nil {
			homes = append(homes, home)
		}
	}
	slices.Sort(homes)
	return strings.Join(homes, " or ")
}

// scalar sets target from a single value. No value keeps the default.
func scalar[T any](l *loader, target *T, parse func(string) (T, error)) setter {
	return func(node *yaml.Node, at place) {
		if text, ok := l.text(node, at); ok {
			assign(l, at, text, target, parse)
		}
	}
}

// list sets target from a list or a lone value, leaving out repeats.
// Each value is first cut up by split.
func list(l *loader, target *[]string, split func(string) []string, parse func(string) (string, error)) setter {
	return func(node *yaml.Node, at place) {
		for _, item := range items(node) {
			at.line = item.Line
			text, ok := l.text(item, at)
			if ok && len(split(text)) == 0 {
				l.add(at, "%q names nothing; write a value, or remove it", text)
			} else if ok {
				l.appendAll(at, split(text), target, parse)
			}
		}
	}
}

func (l *loader) appendAll(at place, texts []string, target *[]string, parse func(string) (string, error)) {
	for _, text := range texts {
		var value string
		if assign(l, at, text, &value, parse) && value != "" && !slices.Contains(*target, value) {
			*target = append(*target, value)
		}
	}
}

func whole(text string) []string { return []string{text} }

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

// text returns a single value, or reports why there is none to use.
func (l *loader) text(node *yaml.Node, at place) (string, bool) {
	switch {
	case isNull(node):
	case node.Kind == yaml.SequenceNode:
		l.add(at, "expected one value, not a list; if the brackets are part of it, put it in quotes")
	case node.Kind != yaml.ScalarNode:
		l.add(at, `expected one value; put it in quotes if it holds braces or ": "`)
	case variableForValue(node.Value) != "":
		l.refuseSecret(at, variableForValue(node.Value))
	case strings.Contains(node.Value, "${"):
		l.add(at, "variables are not expanded in this file; write the value itself")
	default:
		return node.Value, true
	}
	return "", false
}

// nearest returns the name that is closest to word, and whether it is close
// enough to have been meant.
func nearest(word string, names []string) (best string, near bool) {
	word = strings.ToLower(word)
	for _, name := range names {
		if len(word) >= 4 && (strings.HasPrefix(name, word) || strings.HasPrefix(word, name)) {
			return name, true
		}
	}
	edits := func(name string) int { return levenshtein.ComputeDistance(word, name) }
	best = slices.MinFunc(names, func(a, b string) int { return cmp.Compare(edits(a), edits(b)) })
	return best, edits(best) <= max(2, len(best)/3)
}
