package fakegithub

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub/internal/git"
)

// maxBlobText is where GraphQL cuts a file's text.
const maxBlobText = 512_000

// queryRepository serves a repository's blobs, and no other object.
func (req *request) queryRepository(a arguments) (any, error) {
	owner, _ := a["owner"].(string)
	name, _ := a["name"].(string)
	r, _ := req.server.locate(owner, name)
	if !req.who.sees(r) {
		return nil, refuse(http.StatusNotFound, "Could not resolve to a Repository with the name '%s/%s'.", owner, name)
	}
	return node{"__typename": "Repository", "object": resolver(func(a arguments) (any, error) {
		id, _ := a["oid"].(string)
		if !git.IsID(id) {
			return nil, &malformed{"Could not coerce value to GitObjectID"}
		}
		if err := req.who.may("contents:read"); err != nil {
			return nil, err
		}
		var found any // null, for an id that is not there
		if content, err := r.git.Blob(id); err == nil {
			found = blobNode(content)
		}
		return found, nil
	})}, nil
}

// blobNode loses what text cannot hold: a binary file, stray bytes, a long file's end.
func blobNode(content []byte) node {
	out := node{"__typename": "Blob", "isTruncated": len(content) > maxBlobText, "text": nil}
	if !bytes.Contains(content, []byte{0}) {
		out["text"] = strings.ToValidUTF8(string(capped(content, maxBlobText)), "\uFFFD")
	}
	return out
}
