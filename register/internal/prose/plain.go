package prose

import "strings"

// Plain takes the inline markup out of a short text, and puts it on one line.
func Plain(s string) string {
	var b strings.Builder
	b.Grow(len(s))
	for at := 0; at < len(s); {
		kept, length := markupAt(s, at)
		if length == 0 {
			kept, length = s[at:at+1], 1
		}
		b.WriteString(kept)
		at += length
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

// markupAt returns the length of the markup at an offset, or 0, and the text within it.
func markupAt(s string, at int) (kept string, length int) {
	rest := s[at:]
	switch rest[0] {
	case '`':
		if code, after, closed := strings.Cut(strings.TrimLeft(rest, "`"), "`"); closed {
			return code, len(rest) - len(strings.TrimLeft(after, "`"))
		} else if ticks := len(rest) - len(code); ticks > 1 {
			return "", ticks
		}
	case '\\':
		if len(rest) > 1 && rest[1] > ' ' && rest[1] <= '~' && (rest[1] == '_' || !inWord(rest, 1)) {
			return rest[1:2], 2
		}
	case '!', '[':
		if link, opens := strings.CutPrefix(strings.TrimPrefix(rest, "!"), "["); opens {
			label, target, _ := strings.Cut(link, "]")
			if _, after, closed := strings.Cut(target, ")"); closed && target[0] == '(' {
				return label, len(rest) - len(after)
			}
		}
	case '*':
		return "", 1
	case '~':
		if strings.HasPrefix(rest, "~~") {
			return "", 2
		}
	case '_':
		if run := len(rest) - len(strings.TrimLeft(rest, "_")); !inWord(s, at-1) || !inWord(rest, run) {
			return "", run
		}
	}
	return "", 0
}

func inWord(s string, at int) bool {
	return 0 <= at && at < len(s) && ('a' <= s[at]|0x20 && s[at]|0x20 <= 'z' || '0' <= s[at] && s[at] <= '9' || s[at] == '_')
}
