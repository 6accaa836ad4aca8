package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"gyrus/schemas"
)

// ErrBadAnswer means that the endpoint works, but that the model did not give the JSON asked for.
var ErrBadAnswer = schemas.Errorf(schemas.Unavailable, "the LLM did not answer with the JSON that was asked for")

// JSON asks for one JSON object and decodes it into answer, a pointer to a struct
// whose fields are all required. The endpoint is given the struct's JSON Schema.
// Some refuse that, DeepSeek among them, so the instructions must describe the shape too.
func (c *Client) JSON(ctx context.Context, instructions, input string, answer any) error {
	plain := Request{Messages: []Message{
		{Role: System, Content: instructions + "\nAnswer with one JSON object and nothing else."},
		{Role: User, Content: input},
	}}
	request := plain
	var err error
	if c != nil && !c.refusesSchemas.Load() {
		if request.schema, err = schemaOf(answer); err != nil {
			return fmt.Errorf("describe the answer: %w", err)
		}
	}
	reply, err := c.Chat(ctx, request)
	if request.schema != nil && errors.Is(err, errRefused) {
		if reply, err = c.Chat(ctx, plain); err == nil {
			c.refusesSchemas.Store(true)
		}
	}
	if err != nil {
		return err
	}
	// Without a schema, models put a code fence or a sentence around the object.
	start := strings.Index(reply.Content, "{")
	if start < 0 || json.NewDecoder(strings.NewReader(reply.Content[start:])).Decode(answer) != nil {
		return ErrBadAnswer
	}
	return nil
}

func schemaOf(answer any) (json.RawMessage, error) {
	schema, err := jsonschema.ForType(reflect.TypeOf(answer).Elem(), nil)
	if err != nil {
		return nil, err
	}
	forbidNull(schema)
	return json.Marshal(schema)
}

// forbidNull makes each slice a plain array. The library also allows null there, and not every endpoint takes a list of types.
func forbidNull(schema *jsonschema.Schema) {
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		forbidNull(schema.Items)
	}
	for _, property := range schema.Properties {
		forbidNull(property)
	}
}
