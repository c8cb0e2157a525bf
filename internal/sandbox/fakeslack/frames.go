package fakeslack

import (
	"encoding/binary"
	"errors"
	"io"
)

// frame is one WebSocket frame from the bot. The library joins fragments before
// anyone sees them, and Slack does not, so frames are read here.
type frame struct {
	opcode  int
	final   bool
	payload []byte
}

func readFrame(r io.Reader) (frame, error) {
	var err error
	read := func(n uint64) []byte {
		data := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(r, data)
		}
		return data
	}
	head := read(2)
	size := uint64(head[1] & 0x7f)
	switch size {
	case 126:
		size = uint64(binary.BigEndian.Uint16(read(2)))
	case 127:
		size = binary.BigEndian.Uint64(read(8))
	}
	if masked := head[1]&0x80 != 0; !masked || size > maxBody {
		return frame{}, errors.Join(err, errors.New("the frame is unmasked or too large"))
	}
	mask, payload := read(4), read(size)
	for i := range payload {
		payload[i] ^= mask[i%4]
	}
	return frame{opcode: int(head[0] & 0x0f), final: head[0]&0x80 != 0, payload: payload}, err
}
