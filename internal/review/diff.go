package review

import (
	"github.com/rfcgate/rfcgate/internal/message"
	"github.com/rfcgate/rfcgate/register"
)

// readable is an entry as a diff shows it: without its status line and comment.
func readable(entry register.RFC) string { return entry.Title + "\n\n" + entry.Body() }

// Diff returns two versions of an RFC, for showing what changed.
func Diff(before, after register.RFC) message.Diff {
	return message.Diff{Before: readable(before), After: readable(after)}
}

// DiffSince is Diff, but zero if the two read alike, or there is no earlier one.
func DiffSince(before, entry register.RFC) message.Diff {
	if before.Text == "" || before.Digest() == entry.Digest() && message.Squeeze(readable(before)) == message.Squeeze(readable(entry)) {
		return message.Diff{}
	}
	return Diff(before, entry)
}
