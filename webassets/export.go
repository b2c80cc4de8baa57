package webassets

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
)

// Export writes the page and one run as a single HTML file that needs no server.
//
// responses maps API paths to their JSON, with the run's id, slices and agent ids spelled as they are, not escaped:
// /api/runs/ID, /api/runs/ID/graph, /api/runs/ID/graph?slice=S, /api/runs/ID/details, /api/runs/ID/steps/N and, if
// transcripts are wanted, /api/runs/ID/agents/A/transcript with every entry uncut.
func Export(w io.Writer, runID string, responses map[string]json.RawMessage) error {
	if responses["/api/runs/"+runID] == nil {
		return fmt.Errorf("export has no response for run %q", runID)
	}
	head, err := exportHead()
	if err != nil {
		return err
	}
	out := bytes.NewBuffer(fmt.Appendf(nil, documentStart, head))

	// Each response is an element of its own, so that the page parses only those that are looked at.
	index := exportIndex{Run: runID, Paths: slices.Sorted(maps.Keys(responses))}
	if err := writeData(out, "export", index); err != nil {
		return err
	}
	for i, route := range index.Paths {
		if err := writeData(out, fmt.Sprint("response-", i), responses[route]); err != nil {
			return fmt.Errorf("%s: %w", route, err)
		}
		if _, err := out.WriteTo(w); err != nil {
			return fmt.Errorf("write export: %w", err)
		}
	}
	if _, err := io.WriteString(w, documentEnd); err != nil {
		return fmt.Errorf("write export: %w", err)
	}
	return nil
}

// exportIndex tells the page which run the file holds, and which element holds each response.
type exportIndex struct {
	Run   string   `json:"run"`
	Paths []string `json:"paths"`
}

// writeData writes a value as a data block. json.Marshal escapes <, > and U+2028, also inside a RawMessage,
// so no text can end the element.
func writeData(out *bytes.Buffer, id string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encode export: %w", err)
	}
	fmt.Fprintf(out, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, data)
	return nil
}

// exportHead holds the page's code inline, under a policy that admits that code alone, and the licences that go with it.
func exportHead() (string, error) {
	linked, err := scripts()
	if err != nil {
		return "", err
	}
	js := bytes.Join(linked, nil)
	css, err := styles()
	if err != nil {
		return "", err
	}
	notices, err := join("static/third_party/*.LICENSE.txt")
	if err != nil {
		return "", err
	}
	return fmt.Sprintf(`<meta http-equiv="Content-Security-Policy" content="%s; script-src %s; style-src %s">
<style>%s</style>
<script type="module">%s</script>
<script type="text/plain" id="licences">%s</script>`, basePolicy, hashSource(js), hashSource(css), css, js, notices), nil
}

// hashSource names inline code in a policy. A browser hashes it after turning CRLF, as in a Windows checkout, into LF.
func hashSource(code []byte) string {
	return "'" + hashOf(bytes.ReplaceAll(code, []byte("\r\n"), []byte("\n"))) + "'"
}

// hashOf returns a hash as browsers take it, in a policy or as a script's integrity.
func hashOf(code []byte) string {
	sum := sha256.Sum256(code)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
