package webapi

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/slack-go/slack"
)

// Label is how the bot finds its own messages again. It travels as metadata and,
// since Slack may drop that without an error, as the id of a block too. Posted
// messages keep it for ever, so neither form may change.
type Label struct {
	Register string `json:"register,omitempty"`
	// Of a card.
	Key      string `json:"key,omitempty"`
	RFC      string `json:"rfc,omitempty"`
	State    string `json:"state,omitempty"` // for other apps; the bot never reads it
	Revision string `json:"revision,omitempty"`
	Origin   string `json:"origin,omitempty"` // how it names its register, if it does
	// Of a notice.
	Notice string `json:"notice,omitempty"`
}

// Short is a label as it is read back. Origin and Notice, which may be too long
// for a block's id, are digests there.
type Short struct{ Register, Key, RFC, Revision, Origin, Notice string }

// Short returns what reading the label back must give.
func (l Label) Short() Short {
	return Short{l.Register, l.Key, l.RFC, l.Revision, Digest(l.Origin), Digest(l.Notice)}
}

// Digest stands for an origin or a notice's id in a Short.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

func (l Label) metadata() slack.SlackMetadata {
	metadata := slack.SlackMetadata{EventType: "rfcgate_card"}
	if l.Notice != "" {
		metadata.EventType = "rfcgate_notice"
	}
	// Strings alone, so neither step can fail.
	encoded, _ := json.Marshal(l)
	_ = json.Unmarshal(encoded, &metadata.EventPayload)
	return metadata
}

const labelVersion, maxBlockID = "label1", 255

// onto returns the blocks with the label as the id of the first that shows text.
// The RFC may be a file's name: it comes last, since it may hold dots, and only
// the metadata has one that is too long.
func (l Label) onto(blocks []slack.Block) []slack.Block {
	s := l.Short()
	id := strings.Join([]string{labelVersion, s.Register, s.Key, s.Revision, s.Origin, s.Notice, ""}, ".")
	if len(id+s.RFC) <= maxBlockID {
		id += s.RFC
	}
	for i, block := range blocks {
		switch b := block.(type) {
		case *slack.HeaderBlock:
			labelled := *b
			labelled.BlockID, block = id, &labelled
		case *slack.RichTextBlock:
			labelled := *b
			labelled.BlockID, block = id, &labelled
		default:
			continue
		}
		return slices.Replace(slices.Clone(blocks), i, i+1, block)
	}
	return blocks
}

// Message is as much of a message as the bot looks at. It never reads the words.
type Message struct {
	TS     string `json:"ts"`
	BotID  string `json:"bot_id"`
	Blocks []struct {
		ID string `json:"block_id"`
	} `json:"blocks"`
	Metadata struct {
		Payload json.RawMessage `json:"event_payload"`
	} `json:"metadata"`
}

// Label returns the message's label if this bot posted it: any app can imitate
// one. dropped is set if the metadata is missing, or is that of an earlier version.
func (m Message) Label(self Self) (label Short, dropped bool) {
	if m.BotID != self.BotID {
		return Short{}, false
	}
	var metadata Label
	_ = json.Unmarshal(m.Metadata.Payload, &metadata) // without any, it stays empty
	for _, block := range m.Blocks {
		if p := strings.SplitN(block.ID, ".", 7); len(p) == 7 && p[0] == labelVersion {
			label = Short{Register: p[1], Key: p[2], Revision: p[3], Origin: p[4], Notice: p[5], RFC: cmp.Or(p[6], metadata.RFC)}
			return label, label != metadata.Short()
		}
	}
	return metadata.Short(), false // an earlier release posted it
}
