package export

import "strconv"

// The OTLP/JSON form of a trace. Ids are hexadecimal, enums are numbers, and 64-bit integers are strings.

type traceRequest struct {
	ResourceSpans []resourceSpans `json:"resourceSpans"`
}

type resourceSpans struct {
	Resource   resource     `json:"resource"`
	ScopeSpans []scopeSpans `json:"scopeSpans"`
}

type resource struct {
	Attributes attributes `json:"attributes"`
}

type scopeSpans struct {
	Scope     scope   `json:"scope"`
	Spans     []*span `json:"spans"`
	SchemaURL string  `json:"schemaUrl"`
}

type scope struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

const (
	kindInternal = 1
	statusOK     = 1
	statusError  = 2
)

type span struct {
	TraceID    string      `json:"traceId"`
	SpanID     string      `json:"spanId"`
	ParentID   string      `json:"parentSpanId,omitempty"`
	Name       string      `json:"name"`
	Kind       int         `json:"kind"`
	Start      int64       `json:"startTimeUnixNano,string"`
	End        int64       `json:"endTimeUnixNano,string"`
	Attributes attributes  `json:"attributes"`
	Events     []spanEvent `json:"events,omitempty"`
	Status     spanStatus  `json:"status,omitzero"`
}

type spanEvent struct {
	Time       int64      `json:"timeUnixNano,string"`
	Name       string     `json:"name"`
	Attributes attributes `json:"attributes"`
}

type spanStatus struct {
	Code    int    `json:"code"`
	Message string `json:"message,omitempty"`
}

type attribute struct {
	Key   string         `json:"key"`
	Value attributeValue `json:"value"`
}

type attributeValue struct {
	String string   `json:"stringValue,omitempty"`
	Int    string   `json:"intValue,omitempty"`
	Double *float64 `json:"doubleValue,omitempty"`
	Bool   bool     `json:"boolValue,omitempty"`
}

// attributes leaves out an empty text and a false flag.
type attributes []attribute

func (a *attributes) text(key, value string) {
	if value != "" {
		*a = append(*a, attribute{key, attributeValue{String: value}})
	}
}

func (a *attributes) number(key string, value int64) {
	*a = append(*a, attribute{key, attributeValue{Int: strconv.FormatInt(value, 10)}})
}

// fraction leaves out a figure that is not known.
func (a *attributes) fraction(key string, value *float64) {
	if value != nil {
		*a = append(*a, attribute{key, attributeValue{Double: value}})
	}
}

func (a *attributes) flag(key string, value bool) {
	if value {
		*a = append(*a, attribute{key, attributeValue{Bool: true}})
	}
}
