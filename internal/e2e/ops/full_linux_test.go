package ops

import (
	"syscall"
	"testing"
	"unsafe"

	"github.com/rfcgate/rfcgate/internal/e2e/rig"
	"github.com/rfcgate/rfcgate/internal/sandbox"
)

// limitFiles sets the size to which a process may write any file, as prlimit does.
func limitFiles(t *testing.T, pid int, size uint64) {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	limit.Cur = min(size, limit.Max)
	if _, _, errno := syscall.RawSyscall6(syscall.SYS_PRLIMIT64, uintptr(pid), syscall.RLIMIT_FSIZE, uintptr(unsafe.Pointer(&limit)), 0, 0, 0); errno != 0 {
		t.Fatal(errno)
	}
}

func TestABotWhoseDatabaseCannotGrowIsUnreadyUntilItCan(t *testing.T) {
	t.Parallel()
	r := rig.New(t, rig.Options{Files: rig.OpenRFCs(1), Stopped: true, Sandbox: sandbox.Options{Webhooks: true}})
	bot := r.Spawn()
	card := r.Offering(id(1), "approve")
	r.Settle()

	limitFiles(t, bot.PID, 4096)
	awaitReadiness(r, "503 the database cannot be written") // though nobody has acted
	r.Click(rig.Approver, card, "approve")
	r.Told(rig.Approver, "nothing was recorded")

	limitFiles(t, bot.PID, 1<<40)
	awaitReadiness(r, "200 ok")
	r.Click(rig.Approver, card, "approve")
	r.Pull("Promote")
}
