package register

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// RFCNumber is an RFC's number, from 1.
type RFCNumber int

// ADRNumber is an ADR's number. The two sequences are separate.
type ADRNumber int

func (n RFCNumber) String() string { return kindRFC.id(int(n)) }
func (n ADRNumber) String() string { return kindADR.id(int(n)) }

// ParseRFCNumber reads a number as people type it: 12, #12, rfc-12, RFC 0012.
func ParseRFCNumber(s string) (RFCNumber, bool) {
	n, ok := kindRFC.typed(s)
	return RFCNumber(n), ok
}

// ParseADRNumber reads a number as people type it: 7, #7, adr-7, ADR 0007.
func ParseADRNumber(s string) (ADRNumber, bool) {
	n, ok := kindADR.typed(s)
	return ADRNumber(n), ok
}

// entryKind tells RFCs from ADRs. Its value is the prefix of their ids.
type entryKind string

const (
	kindRFC entryKind = "RFC"
	kindADR entryKind = "ADR"

	maxNumber = 999_999_999
	dashRunes = "-‐‑‒–—―−"
)

func (k entryKind) id(n int) string { return fmt.Sprintf("%s-%04d", k, n) }

func (k entryKind) typed(s string) (int, bool) {
	n, ok := k.typedFromZero(s)
	return n, ok && n != 0
}

func (k entryKind) typedFromZero(s string) (int, bool) {
	s = strings.TrimPrefix(strings.TrimSpace(s), "#")
	n, digits, ok := k.idAt(s)
	if !ok {
		n, digits.end, ok = leadingNumber(s)
	}
	if !ok || digits.end != len(s) {
		return 0, false
	}
	return n, true
}

// idAt reads an id at the start of s, however it is spelled.
func (k entryKind) idAt(s string) (n int, digits span, ok bool) {
	if !hasPrefixFold(s, string(k)) {
		return 0, span{}, false
	}
	start := len(s) - len(strings.TrimLeft(s[len(k):], dashRunes+"_#\\ \u00a0\u202f"))
	n, length, ok := leadingNumber(s[start:])
	if next, _ := utf8.DecodeRuneInString(s[start+length:]); !ok || next < utf8.RuneSelf && unicode.IsLetter(next) {
		return 0, span{}, false
	}
	return n, span{start, start + length}, true
}

// mayNameStandard reports whether an id is spelled as an Internet standard is:
// "RFC 9535", with a space and no leading zero.
func mayNameStandard(text string, digits span) bool {
	return text[digits.start-1] == ' ' && text[digits.start] != '0'
}

func leadingNumber(s string) (n, length int, ok bool) {
	for length < len(s) && '0' <= s[length] && s[length] <= '9' {
		length++
	}
	if length == 0 {
		return 0, 0, false
	}
	n, err := strconv.Atoi(s[:length])
	return n, length, err == nil && n <= maxNumber
}

// idMention is an id in running text.
type idMention struct {
	number int
	digits span
}

// mentions finds the ids in s.
func (k entryKind) mentions(s string) []idMention {
	var found []idMention
	for i := 0; i < len(s); i++ {
		if s[i]|0x20 != k[0]|0x20 || i > 0 && 'a' <= s[i-1]|0x20 && s[i-1]|0x20 <= 'z' {
			continue
		}
		if n, digits, ok := k.idAt(s[i:]); ok {
			found = append(found, idMention{n, digits.shift(i)})
		}
	}
	return found
}

// mostLinks bounds the ADRs that one field names, which keeps the search for repeats cheap.
const mostLinks = 1000

// addADRs appends the ADR numbers in s that list lacks. "ADR-0003, 0004" is two.
func addADRs(list []ADRNumber, s string) []ADRNumber {
	for _, m := range kindADR.mentions(s) {
		for n, rest, ok := m.number, s[m.digits.end:], true; ok; n, rest, ok = nextInList(rest) {
			if len(list) < mostLinks && !slices.Contains(list, ADRNumber(n)) {
				list = append(list, ADRNumber(n))
			}
		}
	}
	return list
}

// nextInList reads a number that goes on a list of ids without their prefix.
// Only its leading zero tells it from a year or a count.
func nextInList(s string) (n int, rest string, ok bool) {
	const joints = ",/&+ \u00a0"
	s = strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(s, joints), "and"), joints)
	n, length, ok := leadingNumber(s)
	return n, s[length:], ok && length == len("0004") && s[0] == '0'
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
