package register

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// LayoutFile is the file at a repository's root that records where its registers are.
const LayoutFile = ".rfcgate-layout.yaml"

// Layout says where one register is, by slash paths from the repository's root.
// What it leaves empty is found, as [Load] describes.
type Layout struct {
	// Dir is the folder of RFC.md.
	Dir string `yaml:"dir,omitempty"`
	// Proposals is a folder with one file for each proposal, in place of RFC.md.
	Proposals string `yaml:"proposals,omitempty"`
	// Ledger is ADR.md or a folder of ADR files. Proposals need none: the accepted
	// file is the record.
	Ledger string `yaml:"ledger,omitempty"`
	// Statuses gives the states of a team's own status words.
	Statuses map[string]State `yaml:"statuses,omitempty"`
}

type layoutFile struct {
	Registers []Layout `yaml:"registers"`
}

// home is the folder that a register is known by.
func (l Layout) home() string { return path.Clean(cmp.Or(l.Proposals, l.Dir, defaultDir)) }

func (l Layout) check() error {
	for _, name := range []string{l.Dir, l.Proposals, l.Ledger} {
		if !fs.ValidPath(path.Clean(name)) {
			return fmt.Errorf("%s is outside the repository; give a path from its root, such as %s", name, defaultDir)
		}
	}
	if l.Dir != "" && l.Proposals != "" {
		return errors.New("a register has both a dir and proposals; keep dir for an RFC.md, or proposals for a folder with one file for each")
	}
	for word, state := range l.Statuses {
		if !slices.Contains([]State{Open, Parked, Promoted, Withdrawn}, state) {
			return fmt.Errorf("the status %q is mapped to %q; choose from open, promoted, withdrawn and parked", word, state)
		}
		if key := statusKey(word); key == "" || readStatus(word, map[string]State{key: state}).state != state {
			return fmt.Errorf("the status %q cannot be mapped; use up to four words of letters alone", word)
		}
	}
	return nil
}

// statusKey spells a team's status as readStatus looks it up.
func statusKey(word string) string {
	return strings.Join(strings.Fields(strings.NewReplacer("-", " ", "_", " ").Replace(strings.ToLower(word))), " ")
}

func parseLayouts(content []byte) ([]Layout, error) {
	var file layoutFile
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	decoder.KnownFields(true)
	if err := decoder.Decode(&file); err != nil && !errors.Is(err, io.EOF) {
		why := strings.TrimPrefix(err.Error(), "yaml: ")
		if wrong, ok := errors.AsType[*yaml.TypeError](err); ok {
			why, _, _ = strings.Cut(wrong.Errors[0], " in type ")
		}
		return nil, &FileError{LayoutFile, 0, why + "; the file holds a list of registers, each with proposals or dir, and perhaps ledger and statuses"}
	}
	for i, l := range file.Registers {
		err := l.check()
		if err == nil && slices.ContainsFunc(file.Registers[:i], func(other Layout) bool { return other.home() == l.home() }) {
			err = fmt.Errorf("%s is listed twice; keep one", l.home())
		}
		if err != nil {
			return nil, &FileError{LayoutFile, 0, err.Error()}
		}
	}
	return file.Registers, nil
}

// LoadLayout is [Load] for a repository that may have a [LayoutFile]. given is what flags
// or settings say, as for [Layout.Complete]. Content holds the layout file too.
func LoadLayout(root fs.FS, given Layout) (Files, error) {
	l := loader{root: root, content: map[string][]byte{}}
	if l.read(LayoutFile); l.err != nil {
		return Files{}, l.err
	}
	layout, err := given.Complete(l.content[LayoutFile])
	if err != nil {
		return Files{}, err
	}
	return l.load(layout)
}

// Load is [LoadLayout] by this layout alone, whatever the [LayoutFile] under root says.
func (l Layout) Load(root fs.FS) (Files, error) {
	reader := loader{root: root, content: map[string][]byte{}}
	reader.read(LayoutFile)
	return reader.load(l)
}

// Complete adds what a [LayoutFile] records. l is what flags or settings say, without
// defaults: its Dir or Proposals picks one of the recorded layouts, and whatever it holds wins.
func (l Layout) Complete(layoutFile []byte) (Layout, error) {
	recorded, err := parseLayouts(layoutFile)
	if err != nil {
		return Layout{}, err
	}
	i := slices.IndexFunc(recorded, func(r Layout) bool { return r.home() == l.home() })
	if l.Dir == "" && l.Proposals == "" {
		if i = len(recorded) - 1; i > 0 {
			return Layout{}, fmt.Errorf("%s has registers in %s; choose one with --dir or --proposals", LayoutFile, joinWithAnd(mapSlice(recorded, Layout.home)))
		}
	}
	if i >= 0 {
		r := recorded[i]
		if l.Proposals == "" {
			l.Dir, l.Proposals = r.Dir, r.Proposals
		}
		if l.Ledger = cmp.Or(l.Ledger, r.Ledger); l.Statuses == nil {
			l.Statuses = r.Statuses
		}
	}
	return l, nil
}

const layoutComment = "# Where rfcgate finds the proposals and decisions. Its commands and its bot read this.\n"

// RecordLayout returns the files with a layout in their [LayoutFile], in place of
// the one for that folder. Its ledger and statuses stay unless given, as do other layouts.
func RecordLayout(files Files, l Layout) (Files, error) {
	content := files.Content[LayoutFile]
	recorded, err := parseLayouts(content)
	if err = cmp.Or(err, l.check()); err != nil {
		return Files{}, err
	}
	i := slices.IndexFunc(recorded, func(r Layout) bool { return r.home() == l.home() })
	if files = files.clone(); i >= 0 {
		l.Ledger = cmp.Or(l.Ledger, recorded[i].Ledger)
	}
	if i >= 0 && recorded[i].Proposals == l.Proposals && recorded[i].Ledger == l.Ledger {
		return files, nil
	}
	var doc, item yaml.Node
	if len(recorded) == 0 {
		content = []byte(layoutComment + "registers: []")
	}
	if err := cmp.Or(yaml.Unmarshal(content, &doc), item.Encode(l)); err != nil {
		return Files{}, err
	}
	list := doc.Content[0].Content[1] // of the only key
	if list.Style = 0; i < 0 {
		list.Content = append(list.Content, &item)
	} else {
		for pair := range slices.Chunk(list.Content[i].Content, 2) {
			if pair[0].Value == "statuses" && l.Statuses == nil {
				item.Content = append(item.Content, pair...)
			}
		}
		list.Content[i].Content = item.Content
	}
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&doc), encoder.Close()); err != nil {
		return Files{}, err
	}
	files.Content[LayoutFile] = out.Bytes()
	return files, nil
}

// usualProposalFolders are tried before usualLedgerFolders.
var usualProposalFolders = []string{"text", "rfcs", "docs/rfcs", "doc/rfcs", "rfc", "docs/rfc", "proposals", "docs/proposals"}

// FindProposals returns a folder in which a repository seems to keep one file for
// each proposal or decision, or "".
func FindProposals(root fs.FS) string {
	l := loader{root: root, content: map[string][]byte{}}
	folders := slices.Concat(usualProposalFolders, []string{l.adrDir(), defaultDir}, usualLedgerFolders)
	for _, dir := range slices.DeleteFunc(folders, func(dir string) bool { return dir == "" }) {
		l.err = nil
		names, _ := l.list(dir, 0)
		if slices.Contains(names, "RFC.md") || slices.Contains(names, "ADR.md") {
			continue
		}
		names = slices.DeleteFunc(names, func(name string) bool { f := readFileName(name); return !f.isRecord() || f.role != fileEntry })
		// A folder called text may hold the chapters of a book, which do not count from 0001.
		if len(names) > 0 && (dir != "text" || len(readFileName(names[0]).slot) >= len("0001")) {
			return dir
		}
	}
	return ""
}
