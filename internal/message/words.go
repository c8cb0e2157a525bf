package message

import (
	"fmt"
	"strings"
)

// And joins words as a sentence would: "a, b and c".
func And(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// IDs spells numbers as a sentence would: "ADR-0001 and ADR-0002".
func IDs[N fmt.Stringer](numbers []N) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = n.String()
	}
	return And(words)
}

// Sentence ends text with a full stop, unless it has an end already.
func Sentence(text string) string {
	if strings.HasSuffix(text, ".") || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "!") {
		return text
	}
	return text + "."
}

// Capital puts the first letter of the bot's own words in upper case.
func Capital(text string) string {
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

// Plural returns the word that fits a count.
func Plural(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// Squeeze puts text on one line, with single spaces, so that it compares equal
// whatever its wrapping.
func Squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Excerpt returns text on one line, cut to at most limit characters.
func Excerpt(text string, limit int) string {
	runes := []rune(Squeeze(text))
	if len(runes) <= limit {
		return string(runes)
	}
	return string(runes[:limit-1]) + "…"
}

// Fenced returns Markdown that shows text as it stands.
func Fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + text + "\n" + fence
}

// AddParagraph appends a paragraph, unless it is empty or repeats the whole text.
func AddParagraph(text, more string) string {
	switch {
	case more == "" || more == text:
		return text
	case text == "":
		return more
	}
	return text + "\n\n" + more
}
