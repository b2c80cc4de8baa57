package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cwviz/cwviz/hookfwd/state"
	"github.com/cwviz/cwviz/vizserver/internal/model/run"
	"github.com/cwviz/cwviz/vizserver/internal/output/digest"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

// These limits, in bytes, keep every reply under 32 KiB. A line is measured before it is encoded, and escapes can
// double it. A list is measured after.
const (
	shortLine = 120
	longLine  = 500
	// longList is for a reply's main list, and shortList for each of the others.
	longList  = 14 << 10
	shortList = 2 << 10
)

// line returns foreign text as one line of at most limit bytes, and "…" if it was cut.
func line(text string, limit int) string {
	text = textutil.Printable(textutil.OneLine(text, limit+1))
	if short := textutil.FirstBytes(text, limit); short != text {
		return strings.TrimSuffix(short, "…") + "…"
	}
	return text
}

// fit converts items for as long as they fit in a number of bytes.
func fit[In, Out any](items []In, room int, convert func(In) Out) []Out {
	kept := []Out{}
	for _, item := range items {
		converted := convert(item)
		room -= len(encode(converted)) + len(",")
		if room < 0 {
			break
		}
		kept = append(kept, converted)
	}
	return kept
}

// fitLast is fit for a list whose end matters most.
func fitLast[In, Out any](items []In, room int, convert func(In) Out) []Out {
	items = slices.Clone(items)
	slices.Reverse(items)
	kept := fit(items, room, convert)
	slices.Reverse(kept)
	return kept
}

// omissions is what a reply says that it left out.
type omissions []string

func (o *omissions) note(count int, noun, advice string) {
	if count > 0 {
		*o = append(*o, digest.Join("; ", textutil.Count(count, "more "+noun), advice))
	}
}

func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Appendf(nil, "%q", err)
	}
	return bytes.TrimSpace(out.Bytes())
}

// redactor returns a function that takes the tokens of the server that runs now out of a text.
func (t *Tools) redactor() func(string) string {
	server, _ := state.ReadServer(t.StateDir)
	secrets := []string{server.Token, state.ReadRenewalSecret(t.StateDir)}
	return func(text string) string { return string(digest.Redact([]byte(text), secrets...)) }
}

func (t *Tools) redact(text string) string { return t.redactor()(text) }

func timestamp(at run.Millis) string {
	if at == 0 {
		return ""
	}
	return at.Time().Format(time.RFC3339)
}
