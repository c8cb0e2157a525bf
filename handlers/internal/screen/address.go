package screen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/internal/gate"
	"github.com/rfcgate/rfcgate/internal/reconcile"
	"github.com/rfcgate/rfcgate/register"
)

// Address says which RFC a control is about, and what the screen showed of it.
// It travels as the id of the control's block, since a menu's values are too
// short. Cards stay in Slack for ever: a new format needs a new version, and
// ParseAddress must go on reading the old ones.
type Address struct {
	Register reconcile.RegisterID
	Ref      gate.Ref
}

func (a Address) String() string {
	return fmt.Sprintf("v1.%s.%s.%s.%d.%d.%d", a.Register, a.Ref.Key, a.Ref.Seen, a.Ref.After, int(a.Ref.Where), a.Ref.Rulings)
}

// blockID keeps apart the blocks of one message that share an address.
func (a Address) blockID(slot string) string { return a.String() + "." + slot }

// ParseAddress reads an address, or a block id that starts with one.
func ParseAddress(text string) (Address, bool) {
	parts := strings.Split(text, ".")
	if len(parts) < 7 || parts[0] != "v1" {
		return Address{}, false
	}
	after, afterErr := strconv.ParseInt(parts[4], 10, 64)
	where, whereErr := strconv.Atoi(parts[5])
	rulings, rulingsErr := strconv.Atoi(parts[6])
	ref := gate.Ref{Key: gate.Key(parts[2]), Seen: register.Digest(parts[3]), After: after, Where: gate.PullNumber(where), Rulings: rulings}
	return Address{Register: reconcile.RegisterID(parts[1]), Ref: ref}, afterErr == nil && whereErr == nil && rulingsErr == nil
}
