package options

import (
	"strings"

	"github.com/rfcgate/rfcgate/internal/pattern"
	"github.com/rfcgate/rfcgate/register/internal/prose"
)

// labels is whether an option's text marks it as recommended or rejected.
type labels struct {
	text                       string // without the preference
	preferred, rejected, doubt bool
}

const clauseStart = `(?:^|[.;:,!(\[—–]|\s-|\n)[\s*_]*`

var (
	preferenceWord = pattern.Lazy(`(?i)([*_]*)(recommended|proposed)([.!:]?)([*_]*)([.!:]?)`)
	rejection      = pattern.Lazy(`(?i)(?:` + clauseStart + `(?:(?:but|and|now|since|later|this was|this is|it was) )*|\*)rejected[*_]*(?:\s*(?:$|[.,:;!()\]—–])|\s+(?:-|by|because|as|for|in|on|at|since|after|due|\d+)(?:\W|$))`)
	retraction     = pattern.Lazy(`(?i)` + clauseStart + `(?:but )?(?:withdrawn|dropped|superseded|ruled out|declined|abandoned|obsolete|not chosen|no longer (?:preferred|viable))\b|\b(?:was|been|we|[a-z]+ have|[a-z]+ has) (?:rejected|ruled out)\b|\brejected (?:it|this)\b`)
	opinion        = pattern.Lazy(`(?i)(\bnot\s+|\bnever\s+|\bno\s+longer\s+|n't\s+)?[*_]*\b(?:recommend(?:s|ed|ation)?|prefer(?:s|red|ence)?|favou?r(?:s|ed|ite))\b`)
	dashBefore     = pattern.Lazy(`(?:\s-+|\s*[–—])$`)
	dashAfter      = pattern.Lazy(`^(?:-+\s|[–—])`)
	opensBlock     = pattern.Lazy("^(?:[-*+] |```|~~~)")
	condition      = pattern.Lazy(`(?i)^[\s,:;(–—-]*(?:if|unless|but|only|when|provided|until|no|not|never|none|neither|false|tbd|originally|previously|at first)\b`)
	namesOption    = pattern.Lazy(`(?i)^[\s*_]*(?:option\s|\([a-z]\)|[a-z]\W*$)`)
	functionWord   = pattern.Lazy(`(?i)(?:^|\PL)(?:is|was|are|were|be|been|not|never|longer|as|the|a|an|if|once|than|less|least|\pL+ly|\pL+n't)[*_]*$`)
)

func readLabels(text string, last bool) labels {
	masked := prose.Mask(text, prose.Blocks(text))
	l := labels{text: text, rejected: rejection().MatchString(masked)}
	words := preferenceWord().FindAllStringSubmatchIndex(masked, 16)
	for i := len(words) - 1; i >= 0; i-- {
		w := wordAt(masked, words[i])
		if !w.isLabel() {
			continue
		}
		l.preferred = true
		// After the last option, "Recommended: Redis" may speak of any of them.
		l.doubt = l.doubt || last && w.stop == ":" && w.opensSentence() && w.before != ""
		// Alone below a gap and with no stop, it may be a title over the next option.
		l.doubt = l.doubt || !last && w.stop == "" && w.after == "" && strings.Count(w.gap, "\n") > 1
		l.text = w.removeFrom(l.text)
		masked = prose.Mask(l.text, prose.Blocks(l.text))
	}
	if l.preferred {
		l.doubt = l.doubt || retraction().MatchString(masked) || opinion().MatchString(masked)
	} else {
		l.doubt = voicesPreference(masked)
	}
	return l
}

// voicesPreference reports whether a sentence states a preference, such as "We prefer X".
func voicesPreference(masked string) bool {
	for _, m := range opinion().FindAllStringSubmatch(masked, -1) {
		if m[1] == "" {
			return true
		}
	}
	return false
}

// word is one occurrence of a word such as "recommended", with the text around it.
type word struct {
	open, shut    string // emphasis
	stop          string // the punctuation that closes it
	capital       bool
	before, after string // the masked text around it, less the nearest spaces
	gap, gapAfter string // those spaces
}

func wordAt(masked string, m []int) word {
	group := func(n int) string { return masked[m[2*n]:m[2*n+1]] }
	w := word{open: group(1), shut: group(4), stop: group(3) + group(5), capital: masked[m[4]] < 'a'}
	w.before = strings.TrimRight(masked[:m[0]], " \t\n\u00a0")
	w.after = strings.TrimLeft(masked[m[1]:], " \t\n\u00a0")
	w.gap, w.gapAfter = masked[len(w.before):m[0]], masked[m[1]:len(masked)-len(w.after)]
	return w
}

func (w word) tail() string { return w.before[max(0, len(w.before)-24):] }

func (w word) opensSentence() bool {
	return w.before == "" || w.gap != "" && prose.Stops(w.tail()) || w.capital && strings.Contains(w.gap, "\n") && !functionWord().MatchString(w.tail())
}

func (w word) inBrackets() bool {
	return strings.HasSuffix(w.before, "(") && strings.HasPrefix(w.after, ")") ||
		strings.HasSuffix(w.before, "[") && strings.HasPrefix(w.after, "]")
}

// isLabel reports whether the word is set apart, and is no part of a sentence.
func (w word) isLabel() bool {
	if w.inBrackets() {
		return !strings.HasSuffix(strings.ToLower(strings.TrimRight(w.tail(), "([ ")), " not")
	}
	afterDash := dashBefore().MatchString(w.tail())
	stressed := w.open != "" && w.shut != ""
	ends := w.after == "" || (w.stop == "." || w.stop == "!") && w.gapAfter != "" || strings.Count(w.gapAfter, "\n") > 1
	switch {
	case w.stop == ":" && (w.after == "" || namesOption().MatchString(w.after)), !ends && condition().MatchString(w.after):
		return false
	case !afterDash && !stressed:
		return ends && w.opensSentence()
	}
	startsAnew := w.gapAfter != "" && w.after != "" && w.after[0] >= 'A' && w.after[0] <= 'Z'
	closed := ends || w.stop == ":" || dashAfter().MatchString(w.after) || strings.IndexAny(w.after, ",;") == 0 || w.shut != "" && startsAnew
	apart := afterDash || w.opensSentence() || strings.ContainsAny(w.before[len(w.before)-1:], ",;:*_)") ||
		w.gap != "" && !functionWord().MatchString(w.tail())
	return closed && apart
}

// removeFrom takes the label out of text, and fixes the punctuation around it.
func (w word) removeFrom(text string) string {
	before, after := text[:len(w.before)], text[len(text)-len(w.after):]
	stop, gap := w.stop, w.gapAfter
	if w.inBrackets() {
		before, after = strings.TrimRight(before[:len(before)-1], " \n"), after[1:]
		if n := len(after) - len(strings.TrimLeft(after, "*_")); n > 0 && strings.HasSuffix(before, after[:n]) {
			before, after = strings.TrimRight(before[:len(before)-n], " \n"), after[n:]
		}
		if before == "" || prose.Stops(before) {
			after = strings.TrimLeft(after, ".:")
		}
		return strings.TrimSpace(before + after)
	}
	// Next to code or a list, no full stop is left in the label's place: it would become part of them.
	if strings.HasSuffix(before, "```") || strings.HasSuffix(before, "~~~") {
		return strings.TrimSpace(before + "\n" + after)
	}
	blockBelow := strings.Contains(gap, "\n") && opensBlock().MatchString(after)
	before = strings.TrimRight(dashBefore().ReplaceAllString(before, ""), ",;: \n")
	// Emphasis that the label shares with its neighbours stays with them.
	if len(w.shut) > len(w.open) {
		before += w.shut[len(w.open):]
	} else {
		after = w.open[len(w.shut):] + after
	}
	if before == "" && blockBelow {
		return prose.Dedent(after, len(gap)-strings.LastIndexByte(gap, '\n')-1)
	}
	if before == "" || prose.Stops(before) {
		if stop = ""; !blockBelow {
			after = prose.Capitalize(strings.TrimLeft(dashAfter().ReplaceAllString(after, ""), ",; "))
		}
		if gap == "" {
			gap = " "
		}
	}
	return strings.TrimSpace(before + stop + gap + after)
}
