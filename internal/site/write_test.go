package site

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func siteOf(files map[string]string) Site {
	s := Site{Files: map[string][]byte{}}
	for name, content := range files {
		s.Files[name] = []byte(content)
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expect compares a folder's plain files, apart from the manifest.
func expect(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != manifestFile {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			got[name] = string(content)
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("the folder holds %v, want %v", got, want)
	}
}

func TestWriteRemovesOnlyWhatItWrote(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, repository(map[string]string{"CNAME": "mine", "adr-0009.html": "mine", "images/logo.png": "mine"})))
	must(t, siteOf(map[string]string{"index.html": "1", "old.html": "1", "edited.html": "1", "images/a.png": "1"}).Write(dir))
	must(t, os.WriteFile(filepath.Join(dir, "edited.html"), []byte("mine"), 0o666))
	must(t, siteOf(map[string]string{"index.html": "2"}).Write(dir))
	expect(t, dir, map[string]string{"CNAME": "mine", "adr-0009.html": "mine", "images/logo.png": "mine", "edited.html": "mine", "index.html": "2"})
}

func TestWriteChangesNothingIfAFileIsInTheWay(t *testing.T) {
	for _, name := range []string{"index.html", "new.html", "assets", "new.html/inside", manifestFile, manifestFile + ".new"} {
		dir := t.TempDir()
		must(t, siteOf(map[string]string{"a.html": "1", "index.html": "1"}).Write(dir))
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
		err := siteOf(map[string]string{"a.html": "2", "index.html": "2", "new.html": "2", "assets/site.js": "2"}).Write(dir)
		if err == nil || !strings.Contains(err.Error(), strings.TrimSuffix(name, "/inside")+" is in the way") {
			t.Errorf("%s: %v", name, err)
		}
		want := map[string]string{"a.html": "1", "index.html": "1", name: "mine"}
		delete(want, manifestFile)
		expect(t, dir, want)
	}
}

func TestWriteFollowsNoLinkAndNoManifestOutOfTheFolder(t *testing.T) {
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	must(t, os.CopyFS(dir, repository(map[string]string{
		"mine/a.html": "1", "out/" + manifestFile: manifestHeader + record("", []byte("1")).sum + "  ../mine/a.html\n",
	})))
	for name, to := range map[string]string{"linked": "../mine", "a.html": "../mine/a.html", "b.html": "../mine/b.html"} {
		if err := os.Symlink(to, filepath.Join(out, name)); err != nil {
			t.Skip(err)
		}
	}
	for _, name := range []string{"linked/a.html", "linked/new.html", "a.html", "b.html"} {
		if err := siteOf(map[string]string{name: "2"}).Write(out); err == nil {
			t.Errorf("%s was written through a link", name)
		}
	}
	must(t, siteOf(map[string]string{"index.html": "2"}).Write(out))
	expect(t, filepath.Join(dir, "mine"), map[string]string{"a.html": "1"})
}

func TestARunThatWasCutShortCanBeRepeated(t *testing.T) {
	dir, manifest := t.TempDir(), manifestHeader
	for _, name := range []string{"done.html", "begun.html", "waiting.html"} {
		manifest += record(name, []byte("1")).sum + "  " + name + "\n" + record(name, []byte("2")).sum + "  " + name + "\n"
	}
	must(t, os.CopyFS(dir, repository(map[string]string{manifestFile: manifest, manifestFile + ".new": "", "done.html": "2", "begun.html": "", "waiting.html": "1"})))
	want := map[string]string{"done.html": "3", "begun.html": "3", "waiting.html": "3"}
	must(t, siteOf(want).Write(dir))
	expect(t, dir, want)
}
