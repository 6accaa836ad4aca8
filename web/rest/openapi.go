package rest

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"gyrus/engine/commands"
	"gyrus/schemas"
)

// describe generates the OpenAPI document from the routes' argument and result types.
func describe(routes []Route, version string) ([]byte, error) {
	registry := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	document := &huma.OpenAPI{
		OpenAPI: "3.1.0", Info: &huma.Info{Title: "Gyrus", Version: version},
		Security: []map[string][]string{{"key": {}}},
		Components: &huma.Components{
			Schemas: registry, SecuritySchemes: map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}},
		},
	}
	response := func(description string, t reflect.Type) *huma.Response {
		return &huma.Response{Description: description, Content: map[string]*huma.MediaType{"application/json": {Schema: registry.Schema(t, true, "")}}}
	}
	for _, r := range routes {
		operation, err := r.operation()
		if err != nil {
			return nil, err
		}
		operation.Responses = map[string]*huma.Response{
			"200": response("The result.", r.Command.Result), "default": response("A failure.", reflect.TypeFor[schemas.Error]()),
		}
		document.AddOperation(operation)
	}
	return json.Marshal(document)
}

// operation describes a route's request.
func (r Route) operation() (*huma.Operation, error) {
	encoded, err := json.Marshal(r.Command.Arguments)
	if err != nil {
		return nil, err
	}
	var body huma.Schema
	if err := json.Unmarshal(encoded, &body); err != nil {
		return nil, err
	}
	operation := &huma.Operation{
		Method: r.Method, Path: wildcard.ReplaceAllString(r.Path, "{$1}"), OperationID: r.Name,
		Summary: r.Title, Description: r.Command.Description, Tags: []string{r.Command.Toolset},
	}
	delete(body.Properties, commands.IdempotencyKey) // It is described as a header.
	for _, name := range slices.Sorted(maps.Keys(body.Properties)) {
		parameter := &huma.Param{Name: name, In: "query", Schema: body.Properties[name], Required: slices.Contains(body.Required, name)}
		if slices.Contains(r.wildcards, name) {
			parameter.In, parameter.Required = "path", true
		} else if r.hasBody() {
			continue
		}
		operation.Parameters = append(operation.Parameters, parameter)
		delete(body.Properties, name)
		body.Required = slices.DeleteFunc(body.Required, func(required string) bool { return required == name })
	}
	if r.Command.TakesIdempotencyKey() {
		operation.Parameters = append(operation.Parameters, &huma.Param{
			Name: idempotencyHeader, In: "header", Schema: &huma.Schema{Type: huma.TypeString},
			Description: "For a day, the same request under this key gets the first answer and is not run again.",
		})
	}
	if r.fileArgument != "" {
		file := &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString, Format: "binary"}}
		operation.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{"application/octet-stream": file}}
	} else if len(body.Properties) > 0 {
		operation.RequestBody = &huma.RequestBody{Required: len(body.Required) > 0, Content: map[string]*huma.MediaType{"application/json": {Schema: &body}}}
	}
	return operation, nil
}
