package checkout

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/rfcgate/rfcgate/register"
)

// maxRead is well above the limit that package register enforces, and only
// keeps a wrong file from filling the memory first.
const maxRead = 256 << 20

// disk is a folder whose files are looked at before they are read, since a read
// of a pipe or a device may never end.
type disk struct {
	fs.StatFS
	root string
}

func newDisk(root string) disk { return disk{os.DirFS(root).(fs.StatFS), root} }

func (d disk) ReadFile(name string) ([]byte, error) {
	info, err := d.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &register.FileError{Path: name, Message: "this is a folder, a pipe or a device, not a file; move it aside, or check the path"}
	case info.Size() > maxRead:
		return nil, &register.FileError{Path: name, Message: fmt.Sprintf("this file has %d MB, too much for a register or a ledger; check the path", info.Size()>>20)}
	}
	// Without O_NONBLOCK, package os spends four calls on each file to set and clear it.
	file, err := os.OpenFile(filepath.Join(d.root, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, &fs.PathError{Op: failure.Op, Path: name, Err: failure.Err}
	}
	defer file.Close()
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	_, err = content.ReadFrom(file)
	return content.Bytes(), err
}
