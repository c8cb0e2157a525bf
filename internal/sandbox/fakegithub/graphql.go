package fakegithub

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

// A node's fields are values, nodes, or resolvers.
type (
	node     map[string]any
	resolver func(arguments) (any, error)
)

// arguments are a field's, with the variables filled in.
type arguments map[string]any

// input decodes a mutation's input.
func (a arguments) input(into any) error {
	if err := json.Unmarshal(encode(a["input"]), into); err != nil || a["input"] == nil {
		return &malformed{"Argument 'input' has an invalid value"}
	}
	return nil
}

// malformed is a mistake in the document, which fails all of it.
type malformed struct{ message string }

func (m *malformed) Error() string { return m.message }

// execution runs one document. It has no schema, only the fields that it serves.
type execution struct {
	document  *ast.QueryDocument
	variables map[string]any
	errors    []any
}

// serveGraphQL answers 200 even where it refuses.
func serveGraphQL(req *request) (any, error) {
	var in struct {
		Query, OperationName string
		Variables            map[string]any
	}
	if err := req.decode(&in); err != nil {
		return nil, err
	}
	failed := func(err error) (any, error) { return object{"errors": []any{object{"message": err.Error()}}}, nil }
	document, err := parser.ParseQuery(&ast.Source{Input: in.Query})
	if err != nil {
		return failed(err)
	}
	operation := document.Operations.ForName(in.OperationName)
	if operation == nil {
		return failed(errors.New("a query attribute must be specified, and name one operation"))
	}
	for _, v := range operation.VariableDefinitions {
		if v.Type.NonNull && v.DefaultValue == nil && in.Variables[v.Variable] == nil {
			return failed(fmt.Errorf("variable $%s of type %s was provided invalid value", v.Variable, v.Type))
		}
	}
	root := node{"__typename": "Query", "repository": resolver(req.queryRepository)}
	if operation.Operation == ast.Mutation {
		root = mutations(req)
	}
	e := &execution{document: document, variables: in.Variables}
	data := object{}
	if err := e.fill(data, root, operation.SelectionSet, nil); err != nil {
		return failed(err)
	}
	if len(e.errors) > 0 {
		return object{"data": data, "errors": e.errors}, nil
	}
	return object{"data": data}, nil
}

func (e *execution) fill(out object, from node, selections ast.SelectionSet, path []any) error {
	for _, selection := range selections {
		var err error
		switch s := selection.(type) {
		case *ast.Field:
			out[s.Alias], err = e.field(from, s, append(path[:len(path):len(path)], s.Alias))
		case *ast.InlineFragment:
			if s.TypeCondition == "" || s.TypeCondition == from["__typename"] {
				err = e.fill(out, from, s.SelectionSet, path)
			}
		case *ast.FragmentSpread:
			err = &malformed{"The stand-in does not serve named fragments"}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) field(from node, field *ast.Field, path []any) (any, error) {
	value, known := from[field.Name]
	if !known {
		return nil, &malformed{fmt.Sprintf("Field '%s' doesn't exist on type '%s'", field.Name, from["__typename"])}
	}
	if resolve, ok := value.(resolver); ok {
		args := arguments{}
		var err error
		for _, argument := range field.Arguments {
			if args[argument.Name], err = argument.Value.Value(e.variables); err != nil {
				return nil, err
			}
		}
		var r *refusal
		if value, err = resolve(args); errors.As(err, &r) {
			kind := cmp.Or(map[int]string{http.StatusForbidden: "FORBIDDEN", http.StatusNotFound: "NOT_FOUND"}[r.status], "UNPROCESSABLE")
			e.errors = append(e.errors, object{"type": kind, "path": path, "message": r.Error()})
			return nil, nil
		} else if err != nil {
			return nil, err
		}
	}
	inner, isNode := value.(node)
	switch {
	case !isNode:
		return value, nil
	case len(field.SelectionSet) == 0:
		return nil, &malformed{fmt.Sprintf("Field '%s' must have selections", field.Name)}
	}
	out := object{}
	return out, e.fill(out, inner, field.SelectionSet, path)
}
