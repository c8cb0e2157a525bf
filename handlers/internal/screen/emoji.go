package screen

import (
	"strings"

	"github.com/kyokomi/emoji/v2"
)

// Slack writes emoji as :name: in messages, and does not say whether it does so in
// a form's inputs. Neither answer may make a text look edited, or reword an RFC.

// asEmoji only asks for the coloured form of the character before it.
const asEmoji = "\ufe0f"

// replaceEmojiNames puts what swap returns in place of each emoji's :name:.
func replaceEmojiNames(text string, swap func(name, symbol string) string) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, ":")
		word, rest, closed := strings.Cut(after, ":")
		if !closed {
			return out.String() + text
		}
		name := ":" + word + ":"
		if symbol, ok := emoji.CodeMap()[name]; ok {
			out.WriteString(before + swap(name, symbol))
			text = rest
		} else {
			out.WriteString(before + ":" + word)
			text = ":" + rest
		}
	}
}

// foldEmoji returns the same text however its emoji are written.
func foldEmoji(text string) string {
	return strings.ReplaceAll(replaceEmojiNames(text, func(_, symbol string) string { return symbol }), asEmoji, "")
}

// restoreEmoji puts back each emoji of given that typed has only as a name.
func restoreEmoji(typed, given string) string {
	return replaceEmojiNames(typed, func(name, symbol string) string {
		bare := strings.TrimSuffix(symbol, asEmoji)
		switch {
		case strings.Contains(given, name) || strings.Contains(typed, bare) || !strings.Contains(given, bare):
			return name
		case strings.Contains(given, bare+asEmoji):
			return bare + asEmoji
		}
		return bare
	})
}
