package controldir_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/hookfwd/controldir"
)

func TestMaySetGate(t *testing.T) {
	is, path := is.New(t), filepath.Join(t.TempDir(), "a.viz.yaml")
	is.True(!controldir.MaySetGate(path))
	is.True(controldir.MaySetGate(filepath.Dir(path))) // it is there, and cannot be read
	for text, want := range map[string]bool{
		"  gate: true\r\n": true, `{"Gate" : yes}`: true, "gate:\n  true": true, "# note\rgate: true": true,
		"\xff\xfeg\x00a\x00t\x00e\x00:\x00 \x00t\x00": true,
		"gaet: true": true, "gated: true": true, "gate true": true, "gate = yes": true, "{id: a, gate: ture}": true,
		"gate: false": false, "  # gate: true": false, "stage: gate\nterminal: true": false, "{stage: gate, terminal: true}": false,
		"label: Investigate: all": false, "late: true": false, "": false,
	} {
		is.NoErr(os.WriteFile(path, []byte(text), 0o600))
		if got := controldir.MaySetGate(path); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}
