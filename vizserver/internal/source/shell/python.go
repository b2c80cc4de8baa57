package shell

import (
	"regexp"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// pythonPattern matches the giving of a value to a name, and the writing of a file. Models often edit with a few such lines.
var pythonPattern = sync.OnceValue(func() *regexp.Regexp {
	const (
		text   = `"[^"\n]*"|'[^'\n]*'`
		path   = `(?:pathlib\.)?Path\(`
		assign = `(?m:^)[ \t]*(?:for )?(\w+)\s*(?:=|in )\s*(?:(?:` + path + `)?(` + text + `)\)?[ \t]*(?m:$|;))?`
		open   = `\bopen\(\s*(\w+|` + text + `)\s*,\s*(?:mode\s*=\s*)?["'][wax]`
		write  = `(?:` + path + `(\w+|` + text + `)\)|\b(\w+))\.write_(?:text|bytes)\(`
	)
	return regexp.MustCompile(assign + "|" + open + "|" + write)
})

// addPython adds the files that a Python script writes, where it spells out their paths.
func (w *walker) addPython(script string) {
	if !strings.Contains(script, "write") && !strings.Contains(script, "dump") || strings.Contains(script, "chdir") {
		return
	}
	values := map[string]string{}
	for _, match := range pythonPattern().FindAllStringSubmatch(strings.ReplaceAll(script, ";", ";\n"), -1) {
		name, value, written := match[1], match[2], match[3]+match[4]+match[5]
		if name != "" {
			values[name] = value
			continue
		}
		if !strings.ContainsAny(written, `"'`) {
			written = values[written]
		}
		w.add(api.FileWritten, strings.Trim(written, `"'`))
	}
}
