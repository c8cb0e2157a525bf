package conform

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// These are all the places where the descriptions are taken to differ from the service.

// amendment sets keys of the schema at a path, whose parts have spaces between them.
type amendment struct{ path, set string }

func (a amendment) apply(d *description) error {
	schema, found := d.at(strings.Fields(a.path)...).value.(object)
	if !found {
		return fmt.Errorf("there is no %s to amend", a.path)
	}
	var keys object
	err := json.Unmarshal([]byte(a.set), &keys)
	maps.Copy(schema, keys)
	return err
}

var requestAmendments = []amendment{
	// Labels can be added as a bare list, which is what go-github sends.
	{
		"paths /repos/{owner}/{repo}/issues/{issue_number}/labels post requestBody content application/json",
		`{"schema": {"type": "array", "items": {"type": "string"}, "minItems": 1}}`,
	},
}

var answerAmendments = []amendment{
	// Every refusal is held to this one schema. GitHub sends the status with each.
	{"components schemas validation-error properties", `{"status": {"type": "string"}}`},
	// Some refusals of a status have a sentence for their errors.
	{"components schemas validation-error properties errors", `{"type": ["array", "string"]}`},
	// An App is installed on a user, an organisation or an enterprise, not on all at once.
	{"components schemas installation properties account", `{"allOf": [{"$ref": "#/components/schemas/simple-user"}]}`},
	// A pull request outlives its fork.
	{"components schemas pull-request properties head properties", deletedFork},
	{"components schemas pull-request-simple properties head properties", deletedFork},
}

var webhookAmendments = []amendment{
	{"components schemas pull-request properties head properties", deletedFork},
}

const deletedFork = `{"repo": {"$ref": "#/components/schemas/repository", "nullable": true}}`

// unnamedFields are the fields that an object may have beyond those named. Teams
// and labels are described many times over, each time with other fields left out.
func unnamedFields(named object) object {
	switch {
	case named["members_url"] != nil && named["slug"] != nil:
		return object{"parent": true, "type": true}
	case named["color"] != nil && named["default"] != nil:
		return object{"archived_at": true, "archived_by": true}
	}
	return object{}
}

// An App's commits have "[bot]" in their addresses, which the email format forbids.
const uncheckedFormat = "email"

// everywhere are the statuses that any call can get, which the description lists
// for only some: from conditional requests, renamed repositories, API versions,
// credentials, permissions, rate limits and outages.
var everywhere = []int{
	http.StatusMovedPermanently, http.StatusNotModified, http.StatusTemporaryRedirect, http.StatusBadRequest, http.StatusUnauthorized,
	http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable,
}

const inRepo = " /repos/{owner}/{repo}"

// unlisted are the other refusals that the description leaves out.
var unlisted = map[string][]int{"POST" + inRepo + "/statuses/{sha}": {http.StatusUnprocessableEntity}}

func mayAnswer(route string, status int) bool {
	return slices.Contains(everywhere, status) || slices.Contains(unlisted[route], status)
}

// otherMedia are the media types that the description gives in prose alone.
var otherMedia = map[string][]string{
	"GET" + inRepo + "/git/blobs/{file_sha}": {"application/vnd.github.raw"},
	"GET" + inRepo + "/contents/{path}":      {"application/vnd.github.raw"},
	"GET" + inRepo + "/commits/{ref}":        {"application/vnd.github.sha"},
	"GET" + inRepo + "/compare/{basehead}":   {"application/vnd.github.diff"},
	"GET" + inRepo + "/pulls/{pull_number}":  {"application/vnd.github.diff"},
}
