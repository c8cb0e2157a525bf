// Package fingerprint makes the short hashes that are stored and posted, and so
// must come out the same in every release.
package fingerprint

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strconv"
)

// Of returns 32 hex digits that stand for the parts.
func Of(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write([]byte(strconv.Itoa(len(part)) + ":" + part))
	}
	return hex.EncodeToString(h.Sum(nil)[:16])
}

// JSON returns 32 hex digits that stand for a value's JSON. Where the result is
// stored, every field of the value needs a tag, so that a rename changes nothing.
func JSON[T any](value T) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // only plain data is passed
	}
	return Of(string(encoded))
}
