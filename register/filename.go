package register

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rfcgate/rfcgate/internal/pattern"
)

// fileRole is what a file in a folder of entries is, going by its name.
type fileRole int

const (
	fileIgnored  fileRole = iota // not a document
	fileAside                    // an index, a licence or an attachment
	fileTemplate                 // what new entries start from
	fileForeign                  // an entry in another markup than Markdown, or in a folder of its own
	fileEntry
)

// fileName is the parts of a name such as SHOP-ADR-0012-keep-carts.md.
type fileName struct {
	role   fileRole
	stem   string // all but the folder and the extension
	prefix string // "SHOP-ADR-"
	slot   string // "0012", a placeholder such as "XXXX", a date, or ""
	rest   string // "-keep-carts"
	ext    string
	number int    // 0 if it has none
	date   string // YYYY-MM-DD, if the slot is a date
}

var (
	// Any word may stand before a number with a leading zero, as in KEP-0012. Without
	// one, ISO-8601-dates.md is likelier a title.
	numberPrefix = pattern.Lazy(`(?i)^(?:((?:[a-z0-9]+[-_ ])?(?:adr|rfc)[-_ ]?)(?:\d|nnn|xxx)|([a-z]{1,10}[-_]?)0\d\d)`)
	datedName    = pattern.Lazy(`^(20\d\d)-?(0[1-9]|1[0-2])-?([0-3]\d)(?:[-_. ]|$)`)

	asideNames    = []string{"readme", "index", "_index", "toc", "_sidebar", "summary", "license", "licence", "contributing", "changelog", "code_of_conduct", "agents", "claude"}
	asideFolders  = []string{"assets", "images", "img", "static", "attachments", "diagrams"}
	templateWords = []string{"template", "vorlage", "plantilla", "modele", "modèle", "modelo", "modello", "sjabloon", "skeleton"}
	// templateKinds may stand beside one of templateWords. Any other word makes a title, as in 0000-email-template.md.
	templateKinds = []string{"adr", "madr", "rfc", "decision", "record", "proposal", "minimal", "bare", "short", "long", "full", "en", "de", "fr", "es", "pt", "it", "nl", "ja", "zh", "ko", "ru"}
)

const nameDashes = "-_. "

// documentRole is the role of a file with an extension, unless its name says otherwise.
func documentRole(ext string) fileRole {
	switch strings.ToLower(ext) {
	case ".md", ".markdown", ".mdx":
		return fileEntry
	case ".adoc", ".asciidoc", ".rst":
		return fileForeign
	}
	return fileIgnored
}

// readFileName reads a path from a folder of entries.
func readFileName(name string) fileName {
	dir, base := path.Split(name)
	f := fileName{role: documentRole(path.Ext(base)), ext: path.Ext(base)}
	if f.stem = strings.TrimSuffix(base, f.ext); f.role == fileIgnored {
		return fileName{}
	}
	f.readSlot()
	folders := strings.Split(strings.ToLower(dir), "/")
	language, _, _ := strings.Cut(strings.ToLower(f.stem), ".") // README.de.md
	switch parent := (fileName{stem: path.Base(dir)}); {
	case f.number > 0 || f.date != "":
	case dir != "" && parent.readSlot() && parent.number > 0 && parent.rest != "" && parent.slot[0] == '0':
		// A folder for one entry, as in 0012-keep-carts/README.md.
		if f.role = fileAside; language == "readme" || language == "index" {
			f.role, f.number = fileForeign, parent.number
		}
	case f.role == fileEntry && (f.isTemplate() || slices.Contains(folders, "templates")):
		f.role = fileTemplate
	case f.isTemplate(), slices.Contains(asideNames, language), f.stem == "",
		f.slot == "" && slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(asideFolders, folder) }):
		f.role = fileAside
	}
	return f
}

// readSlot cuts the stem at its number, date or placeholder, and reports whether it has one.
func (f *fileName) readSlot() bool {
	rest := f.stem
	if len(rest) >= len("20260105") && rest[0] == '2' {
		if m := datedName().FindStringSubmatchIndex(rest); m != nil {
			if f.date = calendarDate(rest[m[2]:m[3]], rest[m[4]:m[5]], rest[m[6]:m[7]]); f.date != "" {
				f.slot, f.rest = rest[:m[7]], rest[m[7]:]
				return true
			}
		}
	}
	if rest != "" && (rest[0] < '0' || rest[0] > '9') {
		if m := numberPrefix().FindStringSubmatch(rest); m != nil {
			rest = rest[len(m[1])+len(m[2]):]
		}
	}
	end := strings.IndexAny(rest+"-", nameDashes)
	number, length, ok := leadingNumber(rest)
	switch slot := strings.ToLower(rest[:end]); {
	case ok && length == end:
		f.number = number
	case len(slot) < 3 || strings.Trim(slot, "x") != "" && strings.Trim(slot, "n") != "" && slot != "yyyymmdd":
		f.rest = f.stem
		return false
	}
	f.prefix, f.slot, f.rest = f.stem[:len(f.stem)-len(rest)], rest[:end], rest[end:]
	return true
}

func (f fileName) words() []string {
	return strings.FieldsFunc(f.rest, func(r rune) bool { return strings.ContainsRune("-_ ", r) })
}

func (f fileName) isTemplate() bool {
	found := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(f.rest), func(r rune) bool { return strings.ContainsRune(nameDashes, r) }) {
		if slices.Contains(templateWords, word) {
			found = true
		} else if !slices.Contains(templateKinds, word) {
			return false
		}
	}
	return found
}

// isZero reports whether the name has zeros for a number.
func (f fileName) isZero() bool { return f.slot != "" && strings.Trim(f.slot, "0") == "" }

// isRecord reports whether the name alone shows an entry, wherever the file is.
func (f fileName) isRecord() bool {
	return f.role >= fileForeign && (f.number > 0 || f.date != "" || f.isZero())
}

// title is the title of a file that has no other.
func (f fileName) title() string {
	title := strings.TrimLeft(strings.Join(f.words(), " "), ". ")
	first, size := utf8.DecodeRuneInString(title)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + title[size:]
}

// dash returns what parts the words of the name.
func (f fileName) dash() string {
	if strings.HasPrefix(f.rest, "_") {
		return "_"
	}
	return "-"
}
