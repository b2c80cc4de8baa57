package vizgraph_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/vizgraph"
)

type schema struct {
	Properties  map[string]struct{ Description string }
	Required    []string
	Definitions map[string]schema
}

func TestJSONSchemaHasTheFieldsOfTheTypes(t *testing.T) {
	is := is.New(t)
	var root schema
	is.NoErr(json.Unmarshal([]byte(vizgraph.JSONSchema), &root))
	var check func(part reflect.Type, described schema)
	check = func(part reflect.Type, described schema) {
		var keys, required []string
		for field := range part.Fields() {
			key, options, _ := strings.Cut(field.Tag.Get("yaml"), ",")
			is.Equal(strings.Split(field.Tag.Get("json"), ",")[0], key)
			is.True(described.Properties[key].Description != "")
			keys = append(keys, key)
			if !strings.Contains(options, "omitempty") {
				required = append(required, key)
			}
			if kind := field.Type.Kind(); (kind == reflect.Pointer || kind == reflect.Slice) && field.Type.Elem().Kind() == reflect.Struct {
				name := field.Type.Elem().Name()
				check(field.Type.Elem(), root.Definitions[strings.ToLower(name[:1])+name[1:]])
			}
		}
		slices.Sort(keys)
		is.Equal(slices.Sorted(maps.Keys(described.Properties)), keys)
		is.Equal(described.Required, required)
	}
	check(reflect.TypeFor[vizgraph.Graph](), root)
}
