package webassets

import (
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/matryer/is"
)

func TestLinkPutsEachModuleOnceAfterItsImports(t *testing.T) {
	is := is.New(t)
	linked, err := link(fstest.MapFS{
		"main.js":  {Data: []byte("import { A } from './ui/a.js';\r\nimport { b } from './b.js';\r\nb(A);\r\n")},
		"ui/a.js":  {Data: []byte("import { b } from '../b.js';\nexport class A {}\nexport const c = 1;")},
		"b.js":     {Data: []byte("export async function b() {}\n")},
		"spare.js": {Data: []byte("unused();\n")},
	}, "b.js", "main.js")
	is.NoErr(err)
	js := bytes.Join(linked, []byte("| "))
	is.Equal(strings.Join(strings.Fields(string(js)), " "), `'use strict'; const modules = {}; `+
		`modules["b.js"] = (() => { async function b() {} return { b }; })(); | `+
		`modules["ui/a.js"] = (() => { const { b } = modules["b.js"]; class A {} const c = 1; return { A, c }; })(); `+
		`modules["main.js"] = (() => { const { A } = modules["ui/a.js"]; const { b } = modules["b.js"]; b(A); return { }; })();`)
}

func TestLinkRefusesWhatItCannotRead(t *testing.T) {
	for source, want := range map[string]string{
		"import a from './b.js';":          "unsupported import",
		"import { a as c } from './b.js';": "unsupported import",
		"import {\n  a,\n} from './b.js';": "unsupported import",
		"import { a } from './gone.js';":   "gone.js",
		"import { a } from './main.js';":   "import cycle",
		"export default 1;":                "unsupported export",
		"export let a = 1;":                "unsupported export",
		"export const { a } = {};":         "unsupported export",
	} {
		_, err := link(fstest.MapFS{"main.js": {Data: []byte(source)}, "b.js": {}}, "main.js")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", source, err, want)
		}
	}
}

func TestEveryModuleIsUsed(t *testing.T) {
	is := is.New(t)
	linked, err := scripts()
	is.NoErr(err)
	inWorker, err := worker()
	is.NoErr(err)
	js := append(bytes.Join(linked, nil), inWorker...)
	is.NoErr(fs.WalkDir(files, "static", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".js") && !strings.Contains(string(js), `modules["`+name+`"] =`) {
			t.Errorf("nothing imports %s", name)
		}
		return err
	}))
}

func BenchmarkLink(b *testing.B) {
	for b.Loop() {
		if _, err := link(files, "static/main.js"); err != nil {
			b.Fatal(err)
		}
	}
}
