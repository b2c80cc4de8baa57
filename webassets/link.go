package webassets

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// link joins each entry and all that it imports into one script, each module in a scope of its own. A module that several
// entries need is only in the first of their scripts, so the scripts must run in order.
//
// It is no JavaScript parser. It reads the two forms that the page's modules keep to, each at the start of a line, and
// refuses any other, and import cycles:
//
//	import { a, b } from './file.js';
//	export function|async function|const|class NAME
func link(source fs.FS, entries ...string) (scripts [][]byte, err error) {
	l := linker{source: source, linked: map[string]bool{}}
	l.out.WriteString("'use strict';\nconst modules = {};\n")
	for _, entry := range entries {
		if err := l.add(entry); err != nil {
			return nil, err
		}
		scripts = append(scripts, bytes.Clone(l.out.Bytes()))
		l.out.Reset()
	}
	return scripts, nil
}

type linker struct {
	source fs.FS
	// linked is false for a module whose imports are still being added.
	linked map[string]bool
	out    bytes.Buffer
}

// add writes a module after the modules that it imports.
func (l *linker) add(name string) error {
	done, seen := l.linked[name]
	if done {
		return nil
	}
	if seen {
		return fmt.Errorf("import cycle through %s", name)
	}
	l.linked[name] = false
	text, err := fs.ReadFile(l.source, name)
	if err != nil {
		return fmt.Errorf("read module: %w", err)
	}

	var body bytes.Buffer
	var exports []string
	for line := range strings.Lines(string(text)) {
		if clause, ok := strings.CutPrefix(line, "import "); ok {
			line, err = l.bind(name, strings.TrimSpace(clause))
			if err != nil {
				return err
			}
		} else if declaration, ok := strings.CutPrefix(line, "export "); ok {
			exported := declaredName(declaration)
			if exported == "" {
				return fmt.Errorf("%s: unsupported export %q", name, strings.TrimSpace(declaration))
			}
			line, exports = declaration, append(exports, exported)
		}
		body.WriteString(line)
	}
	fmt.Fprintf(&l.out, "modules[%q] = (() => {\n%s\nreturn { %s };\n})();\n", name, body.Bytes(), strings.Join(exports, ", "))
	l.linked[name] = true
	return nil
}

// bind adds the module that an import clause names, and returns the line that replaces the import.
func (l *linker) bind(importer, clause string) (string, error) {
	names, file, ok := strings.Cut(clause, " from '")
	if !ok || !strings.HasPrefix(names, "{") || strings.Contains(names, " as ") || !strings.HasSuffix(file, "';") {
		return "", fmt.Errorf("%s: unsupported import %q", importer, clause)
	}
	imported := path.Join(path.Dir(importer), strings.TrimSuffix(file, "';"))
	return fmt.Sprintf("const %s = modules[%q];\n", names, imported), l.add(imported)
}

// declaredName is the name that a declaration binds, or empty for a form that link does not read.
func declaredName(declaration string) string {
	for _, keyword := range []string{"function ", "async function ", "const ", "class "} {
		if rest, ok := strings.CutPrefix(declaration, keyword); ok {
			return rest[:max(0, strings.IndexAny(rest, " ({["))]
		}
	}
	return ""
}
