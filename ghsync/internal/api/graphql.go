package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// Mutate runs a GraphQL mutation whose one argument is input.
func Mutate[Input any](ctx context.Context, s *Session, name string, input Input) error {
	inputType := strings.ToUpper(name[:1]) + name[1:] + "Input"
	document := fmt.Sprintf("mutation($input: %s!) { %s(input: $input) { clientMutationId } }", inputType, name)
	_, err := runGraphQL[struct{}](ctx, s, document, struct {
		Input Input `json:"input"`
	}{input})
	return err
}

// Query reads some fields of the repository through GraphQL. It counts as a read.
func Query[Fields any](ctx context.Context, s *Session, fields string) (Fields, error) {
	owner, name := s.Names()
	document := "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { " + fields + " } }"
	data, err := runGraphQL[struct{ Repository Fields }](context.WithValue(ctx, queryKey{}, true), s, document, struct {
		Owner string `json:"owner"`
		Name  string `json:"name"`
	}{owner, name})
	return data.Repository, err
}

func runGraphQL[Data, Variables any](ctx context.Context, s *Session, document string, variables Variables) (none Data, _ error) {
	answer, err := Send[struct {
		Data   *Data          `json:"data"`
		Errors []graphQLError `json:"errors"`
	}](ctx, s, http.MethodPost, s.service.host.graphQL, struct {
		Query     string    `json:"query"`
		Variables Variables `json:"variables"`
	}{document, variables})
	switch {
	case err != nil:
		return none, err
	case len(answer.Errors) > 0:
		return none, &answer.Errors[0]
	case answer.Data == nil:
		return none, failure("GitHub's answer was empty.", "")
	}
	return *answer.Data, nil
}

// graphQLErrors returns an answer's errors. Its data may hold people's text, and is not searched.
func graphQLErrors(body []byte) []graphQLError {
	var answer struct{ Errors []graphQLError }
	_ = json.Unmarshal(body, &answer) // the caller reports an answer that is not JSON
	return answer.Errors
}

// graphQLError is a refusal that came with HTTP 200.
type graphQLError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (e *graphQLError) Error() string { return e.Message }

// status gives the code that REST would have answered with.
func (e *graphQLError) status() int {
	switch e.Type {
	case "FORBIDDEN", "INSUFFICIENT_SCOPES":
		return http.StatusForbidden
	case "NOT_FOUND":
		return http.StatusNotFound
	}
	return http.StatusUnprocessableEntity
}
