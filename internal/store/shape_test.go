package store

import (
	"cmp"
	"encoding"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

const shapeFile = "testdata/stored.txt"

// Databases outlive releases, and JSON drops a renamed field without a word. So
// lines are only ever added to the file; anything else needs a migration.
func TestNoStoredFieldIsRenamedOrRetyped(t *testing.T) {
	now := slices.Concat(
		shape("event", reflect.TypeFor[storedEvent]()), shape("record", reflect.TypeFor[gate.Record]()),
		shape("memory", reflect.TypeFor[gate.Memory]()), shape("files", reflect.TypeFor[register.Files]()),
		shape("notice", reflect.TypeFor[gate.Notice]()), shape("posting", reflect.TypeFor[storedPosting]()),
		shape("sighting", reflect.TypeFor[reconcile.Sighting]()),
	)
	text, err := os.ReadFile(shapeFile)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.Fields(string(text))
	for _, field := range listed {
		if !slices.Contains(now, field) {
			t.Errorf("databases hold %s, which can no longer be read", field)
		}
	}
	for _, field := range now {
		if !slices.Contains(listed, field) {
			t.Errorf("add to %s: %s", shapeFile, field)
		}
	}
}

// shape lists the leaves of a type's JSON, each as PATH:KIND.
func shape(path string, of reflect.Type) (leaves []string) {
	if of.Implements(reflect.TypeFor[encoding.TextMarshaler]()) {
		return []string{path + ":" + of.String()}
	}
	switch of.Kind() {
	case reflect.Pointer:
		return shape(path, of.Elem())
	case reflect.Slice:
		return shape(path+"[]", of.Elem())
	case reflect.Map:
		return shape(path+"{"+of.Key().Kind().String()+"}", of.Elem())
	case reflect.Struct:
		for field := range of.Fields() {
			switch name, _, _ := strings.Cut(field.Tag.Get("json"), ","); {
			case name == "" && field.Anonymous:
				leaves = append(leaves, shape(path, field.Type)...)
			case name != "-" && field.IsExported():
				leaves = append(leaves, shape(path+"."+cmp.Or(name, field.Name), field.Type)...)
			}
		}
		return leaves
	}
	return []string{path + ":" + of.Kind().String()}
}
