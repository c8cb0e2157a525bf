package rank

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// fold drops case, accents and width.
func fold(s string) string { return strings.Map(foldRune, s) }

func foldRune(r rune) rune {
	switch {
	case r >= 0x300 && r < 0x370:
		return -1
	case r == 'ς':
		return 'σ'
	case r >= 0xC0 && r < 0x400, r == 'ё', r == 'Ё', r >= 0x1E00 && r < 0x2000, r >= 0xFF01 && r < 0xFF5F:
		r, _ = utf8.DecodeRuneInString(norm.NFKD.String(string(r)))
	}
	return unicode.ToLower(r)
}

// stem returns what the forms of a folded word share, in English or Russian.
func stem(word string) string {
	env := snowballstem.NewEnv(word)
	if first, _ := utf8.DecodeRuneInString(word); unicode.Is(unicode.Cyrillic, first) {
		russian.Stem(env)
	} else {
		english.Stem(env)
	}
	return env.Current()
}

// unspaced reports whether a script joins words, or words and particles, without spaces.
func unspaced(r rune) bool {
	return r >= 0xE00 && (r == 'ー' || (r < 0x2000 || r >= 0x2E80) && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

// wordBytes marks the ASCII characters of words.
var wordBytes = func() (is [utf8.RuneSelf]bool) {
	for c := range is {
		is[c] = 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9'
	}
	return is
}()

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unspaced(r)
}

// nextWord returns the first word from an offset on, in a script that has spaces.
// start is len(text) if there is none. A compound is a name such as for_each or CompileGraph.
func nextWord(text string, at int) (start, end int, compound bool) {
	start = -1
	for size := 0; at < len(text); at += size {
		c := text[at]
		within := false
		if size = 1; c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(text[at:])
			within = inWord(r)
		} else if within = wordBytes[c]; start >= 0 && c < 'a' {
			joins := c == '_' && at+1 < len(text) && text[at+1] < utf8.RuneSelf && wordBytes[text[at+1]]
			compound, within = compound || joins || opensPart(text, at), within || joins || (c == '+' || c == '#') && text[start]|0x20 == 'c' && strings.Trim(text[start+1:at], "+") == ""
		}
		if within && start < 0 {
			start = at
		} else if !within && start >= 0 {
			break
		}
	}
	if start < 0 {
		start = at
	}
	return start, at, compound
}

func opensPart(word string, at int) bool {
	return 'A' <= word[at] && word[at] <= 'Z' && 'a' <= word[at-1] && word[at-1] <= 'z'
}

// partsOf cuts a compound into its words.
func partsOf(compound string) (parts []string) {
	for piece := range strings.SplitSeq(compound, "_") {
		start := 0
		for at := 1; at < len(piece); at++ {
			if opensPart(piece, at) {
				parts, start = append(parts, piece[start:at]), at
			}
		}
		parts = append(parts, piece[start:])
	}
	return parts
}

func wordSet(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(fold(words)) {
			set[word] = true
		}
		return set
	})
}

// askingWords make a sentence a question, and say nothing of its subject.
var askingWords = wordSet(`a about again all allowed already also am an and any anybody anyone anything are aren as at be been being but by
	can cannot could d did didn do does doesn doing don each ever for from get gets getting got had happen happens has have how i if in inside instead into is isn it its
	just ll m many may me much must my need no not now of ok okay on one or other our ours out please re regarding s shall should so some someone something still
	t tell than that the their them then there these they this those to up us use used uses using ve was wasn way we were what when where whether which while
	who whom whose why will with won would yet you your
	adr adrs agree agreed choose chose decide decided know picked rfc rfcs say says think
	aber als auf aus bei das dass dem den der des die ein eine einen entschieden es für haben ich im ist mit nutzen oder sind statt über und uns von wann warum welche welcher welches wer werden wie wir wird wo zu zum zur
	avons comment dans de décidé du en est et la le les nous où pour pourquoi que quel quelle qui quoi sur un une
	cómo con cuál decidimos del dónde el las los para por qué se sobre una y como da dos o os uma
	в где для зачем и как какая какие какой когда ли мы на насчёт о об по почему про решили с у что это`)

// withoutAsking does the same for Chinese and Japanese, whose words stand within a run.
var withoutAsking = sync.OnceValue(func() *strings.Replacer {
	var pairs []string
	for word := range strings.FieldsSeq("为什么 什么 我们 怎么 如何 关于 决定 決定 決め 哪里 是否 应该 的 是 了 吗 呢 何") {
		pairs = append(pairs, word, " ")
	}
	return strings.NewReplacer(pairs...)
})

// vagueWords are often how a question is put, and sometimes what it is about.
var vagueWords = wordSet(`approach convention conventions decision decisions guidance handle handling plan policy position rule rules stance strategy`)

// comparingWords stand between alternatives.
var comparingWords = wordSet(`or vs versus instead than oder statt ou`)
