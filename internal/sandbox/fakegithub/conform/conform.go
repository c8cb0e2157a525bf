// Package conform holds calls, answers and webhooks to GitHub's own descriptions
// of them, which .ci/github-schemas fetches. It is for tests alone.
//
// It is stricter than the descriptions: a field that they do not name is a mistake
// too. Where they differ from the service, exceptions.go says so.
package conform

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/rfcgate/rfcgate/internal/sandbox/fakegithub"
)

// Variable is the environment variable that names the descriptions' folder.
const Variable = "RFCGATE_GITHUB_SCHEMAS"

// Spec is the descriptions. It is safe for concurrent use.
type Spec struct {
	rest, webhooks *description
	server         *description // Enterprise Server's REST API
	graphQL        *ast.Schema
}

// Load reads the descriptions from the folder that Variable names, once.
var Load = sync.OnceValues(func() (*Spec, error) {
	dir := os.Getenv(Variable)
	rest, err1 := loadDescription(filepath.Join(dir, "rest.json"), slices.Concat(requestAmendments, answerAmendments))
	webhooks, err2 := loadDescription(filepath.Join(dir, "webhooks.json"), webhookAmendments)
	schema, err3 := loadGraphQL(filepath.Join(dir, "schema.graphql"))
	server, err4 := loadDescription(filepath.Join(dir, "rest-server-3.19.json"), requestAmendments)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		return nil, fmt.Errorf("%w; set %s to what .ci/github-schemas prints", err, Variable)
	}
	return &Spec{rest, webhooks, server, schema}, nil
})

const (
	graphQLRoute = "POST /graphql"
	jsonType     = "application/json"
)

// Request checks what a client sent, for github.com and for Enterprise Server. The
// call must come from one of the server's hooks.
func (s *Spec) Request(call fakegithub.Call) error {
	if call.Route == graphQLRoute {
		_, err := s.operation(call.Body)
		return err
	}
	if err := s.rest.request(call); err != nil {
		return err
	}
	if err := s.server.request(call); err != nil {
		return fmt.Errorf("on Enterprise Server: %w", err)
	}
	return nil
}

func (d *description) request(call fakegithub.Call) error {
	op, err := d.operation(call)
	if err != nil {
		return err
	}
	return errors.Join(checkParameters(op, call), checkBody(op.at("requestBody"), call.Body))
}

func (d *description) operation(call fakegithub.Call) (place, error) {
	method, path, _ := strings.Cut(call.Route, " ")
	op := d.at("paths", path, strings.ToLower(method))
	if call.Route == "" {
		return op, errors.New("the stand-in has no such route")
	} else if op.missing() {
		return op, errors.New("GitHub has no such operation")
	}
	return op, nil
}

func checkParameters(op place, call fakegithub.Call) error {
	query, err := url.ParseQuery(call.Query)
	errs := []error{err}
	for _, parameter := range op.at("parameters").items() {
		name, values := parameter.at("name").text(), []string(nil)
		switch parameter.at("in").text() {
		case "path":
			values = []string{call.Params[name]}
		case "query":
			values = query[name]
			delete(query, name)
		}
		if len(values) == 0 && parameter.at("required").value == true {
			errs = append(errs, fmt.Errorf("the parameter %s is missing", name))
		}
		for _, value := range values {
			schema, literal := parameter.at("schema"), []byte(value)
			if schema.at("type").text() == "string" {
				literal, _ = json.Marshal(value) // a string always can be
			}
			if err := schema.validate(literal); err != nil {
				errs = append(errs, fmt.Errorf("the parameter %s: %w", name, err))
			}
		}
	}
	for name := range query {
		errs = append(errs, fmt.Errorf("GitHub has no parameter %s", name))
	}
	return errors.Join(errs...)
}

func checkBody(described place, body []byte) error {
	switch {
	case len(body) == 0 && described.at("required").value != true:
		return nil
	case described.missing():
		return errors.New("GitHub takes no body")
	}
	return described.at("content", jsonType, "schema").validate(body)
}

// Answer checks what the stand-in answered. The call must come from Options.After.
func (s *Spec) Answer(call fakegithub.Call) error {
	if call.Status == 0 {
		return nil
	}
	if call.Route == graphQLRoute && call.Status == http.StatusOK {
		return s.graphQLAnswer(call)
	}
	var response place
	if op, err := s.rest.operation(call); err == nil {
		response = op.at("responses", fmt.Sprint(call.Status))
	}
	kind, _, _ := strings.Cut(call.AnswerType, ";")
	switch schema := response.at("content", jsonType, "schema"); {
	case response.missing() && !mayAnswer(call.Route, call.Status):
		return fmt.Errorf("GitHub does not answer %d", call.Status)
	case call.Status == http.StatusNoContent || call.Status == http.StatusNotModified:
		if len(call.Answer) > 0 {
			return fmt.Errorf("a %d has no body", call.Status)
		}
		return nil
	case call.Status >= http.StatusMultipleChoices:
		return s.rest.at("components", "schemas", "validation-error").validate(call.Answer)
	case kind == jsonType:
		return schema.validate(call.Answer)
	case !slices.Contains(otherMedia[call.Route], kind):
		return fmt.Errorf("GitHub does not answer with %s", kind)
	}
	return nil
}

// Event names a delivery as "push" or "pull_request.opened".
func Event(d fakegithub.Delivery) string {
	var payload struct{ Action string }
	_ = json.Unmarshal(d.Body, &payload) // Delivery finds fault with what is not JSON
	return strings.TrimSuffix(d.Event+"."+payload.Action, ".")
}

// Delivery checks a webhook's payload.
func (s *Spec) Delivery(d fakegithub.Delivery) error {
	name := strings.NewReplacer("_", "-", ".", "-").Replace(Event(d))
	body := s.webhooks.at("webhooks", name, "post", "requestBody")
	if body.missing() {
		return errors.New("GitHub has no such event")
	}
	return checkBody(body, d.Body)
}
