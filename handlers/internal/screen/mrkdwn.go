package screen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rfcgate/rfcgate/handlers/internal/richtext"
	"github.com/rfcgate/rfcgate/internal/pattern"
)

var (
	bracketed = pattern.Lazy(`<([^<>|]+)(?:\|([^<>]*))?>`)
	mentioned = pattern.Lazy(`<@\w+>`)
	entities  = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
	fenced    = pattern.Lazy("(?s)```(.+?)```")
	// asTyped is what holds no styles: a span of code, or a link.
	asTyped = pattern.Lazy("`[^`]+`|<[^<>]+>")
	starred = pattern.Lazy(`(^|[\s(_~])\*([^*\s](?:[^*]*[^*\s])?)\*\B`)
	struck  = pattern.Lazy(`(^|[\s(_*])~([^~\s](?:[^~]*[^~\s])?)~\B`)
	// plainInSlack is what Markdown alone would take for markup within a line, and
	// opensBlock at its start.
	plainInSlack = pattern.Lazy(`\\[[:punct:]]|\b[*~]\b`)
	opensBlock   = pattern.Lazy(`^(?:#{1,6}(?: |$)|[-=_* ]+$|~~~|\[[^\]]+\]:|\+ )`)
	listed       = pattern.Lazy(`^(\s*)(?:[•◦▪*-]\x{FE0E}?|(\d+[.)])) `)
)

// Typed returns a command's text as the person typed it.
func Typed(text string) string {
	return decode(text, func(target, label string) string { return cmp.Or(label, target) })
}

// Markdown returns a Slack message as Markdown that reads as the message did. A
// message mentions people by id alone, which would mean nothing in git; name
// returns "" where it has no better.
func Markdown(text string, name func(id string) string) string {
	text = mentioned().ReplaceAllStringFunc(text, func(whole string) string {
		id := whole[len("<@") : len(whole)-len(">")]
		return "@" + cmp.Or(name(id), id)
	})
	var parts []string
	done := 0
	for _, at := range fenced().FindAllStringSubmatchIndex(text, -1) {
		parts = append(parts, markdownLines(text[done:at[0]]), "```\n"+strings.Trim(Typed(text[at[2]:at[3]]), "\n")+"\n```")
		done = at[1]
	}
	parts = append(parts, markdownLines(text[done:]))
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// markdownLines keeps each line a line. In Slack a quotation or a list ends with
// its line; in Markdown it takes a blank one.
func markdownLines(text string) string {
	type kind struct{ blank, quoted, item bool }
	var b strings.Builder
	last, quoteAll := kind{blank: true}, false
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		var now kind
		if rest, found := strings.CutPrefix(line, "&gt;&gt;&gt;"); found {
			line, quoteAll = rest, true
		}
		line, now.quoted = strings.CutPrefix(line, "&gt;")
		var opening string
		if now.quoted = now.quoted || quoteAll; now.quoted {
			opening, line = "> ", strings.TrimPrefix(line, " ")
		}
		if item := listed().FindStringSubmatch(line); item != nil {
			now.item, line = true, line[len(item[0]):]
			if last.item {
				opening += item[1]
			}
			opening += cmp.Or(item[2], "-") + " "
		}
		if line = markdownStyles(strings.TrimSpace(line)); opensBlock().MatchString(line) {
			line = `\` + line
		}
		switch now.blank = line == ""; {
		case b.Len() == 0:
		case now.blank || last.blank || now == last && now.item:
			b.WriteString("\n")
		case now == last:
			b.WriteString("  \n") // Markdown's line break
		default:
			b.WriteString("\n\n")
		}
		b.WriteString(strings.TrimRight(opening+line, " "))
		last = now
	}
	return b.String()
}

// markdownStyles respells the styles and links of one line.
func markdownStyles(line string) string {
	// Code and links are set aside, so that a style may span them.
	const aside = "\x00"
	line = strings.ReplaceAll(line, aside, "")
	kept := asTyped().FindAllString(line, -1)
	line = plainInSlack().ReplaceAllStringFunc(asTyped().ReplaceAllString(line, aside), func(marks string) string {
		return strings.NewReplacer(`\`, `\\`, "*", `\*`, "~", `\~`).Replace(marks)
	})
	line = struck().ReplaceAllString(starred().ReplaceAllString(line, "$1**$2**"), "$1~~$2~~")
	pieces := strings.Split(entities.Replace(line), aside)
	for i, piece := range kept {
		pieces[i] += decode(piece, func(target, label string) string {
			if label == "" || piece[0] == '`' {
				return cmp.Or(label, target)
			}
			return richtext.MarkdownLink(label, target)
		})
	}
	return strings.Join(pieces, "")
}

func decode(text string, link func(target, label string) string) string {
	return entities.Replace(bracketed().ReplaceAllStringFunc(text, func(whole string) string {
		parts := bracketed().FindStringSubmatch(whole)
		target, label := parts[1], parts[2]
		switch target[0] {
		case '@', '!':
			return "@" + strings.TrimPrefix(cmp.Or(label, target[1:]), "@")
		case '#':
			return "#" + cmp.Or(label, target[1:])
		}
		return link(target, label)
	}))
}
