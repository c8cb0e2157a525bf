package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"
)

// Mutate runs a GraphQL mutation whose one argument is input.
func Mutate[Input any](ctx context.Context, s *Session, name string, input Input) error {
	var body struct {
		Query     string `json:"query"`
		Variables struct {
			Input Input `json:"input"`
		} `json:"variables"`
	}
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input"
	body.Query = fmt.Sprintf("mutation($input: %s!) { %s(input: $input) { clientMutationId } }", inputType, name)
	body.Variables.Input = input
	answer, err := Send[struct {
		Data   *struct{}       `json:"data"`
		Errors []mutationError `json:"errors"`
	}](ctx, s, http.MethodPost, s.service.host.graphQL, body)
	switch {
	case err != nil:
		return err
	case len(answer.Errors) > 0:
		return &answer.Errors[0]
	case answer.Data == nil:
		return failure("GitHub's answer was empty.", "")
	}
	return nil
}

// mutationError is a refusal that came with HTTP 200.
type mutationError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (e *mutationError) Error() string { return e.Message }

// status gives the code that REST would have answered with.
func (e *mutationError) status() int {
	switch e.Type {
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		return http.StatusForbidden
	case "NOT_FOUND":
		return http.StatusNotFound
	}
	return http.StatusUnprocessableEntity
}
