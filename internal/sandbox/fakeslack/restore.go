package fakeslack

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakeslack/blockkit"
)

// RestoreMessages gives a workspace that has no messages the bot's from another's
// State, with their timestamps.
func (s *Server) RestoreMessages(messages []Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, was := range messages {
		blocks, err := blockkit.Parse(was.Blocks)
		if err != nil {
			return fmt.Errorf("%w: the blocks of message %s: %w", ErrInvalid, was.TS, err)
		}
		micros, err := strconv.ParseInt(strings.Replace(was.TS, ".", "", 1), 10, 64)
		if err != nil || micros <= s.lastTS || s.channel(was.Channel) == nil {
			return fmt.Errorf("%w: message %s is out of order, or in an unknown channel", ErrInvalid, was.TS)
		}
		m := &message{
			content: content{text: was.Text, blocks: blocks}, ts: was.TS, threadTS: was.ThreadTS, channel: s.channel(was.Channel),
			by: BotUserID, via: was.Via, pings: was.Pings, edits: was.Edits, broadcast: was.Broadcast,
		}
		if was.Metadata.EventType != "" {
			m.metadata = blockkit.Object{"event_type": was.Metadata.EventType, "event_payload": map[string]any(was.Metadata.EventPayload)}
		}
		s.messages, s.lastTS = append(s.messages, m), micros
	}
	return nil
}
