// Package shell infers which files a Bash command changes. It runs nothing and looks at no file, so it knows only what
// the command spells out: a path that rests on a command's output or on the environment is left out.
package shell

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// Effect is what a command seems to do to one file. The path can be a folder's, or a pattern such as *.o.
type Effect struct {
	Path   string
	Action api.FileAction
	// NeedsSuccess tells that the effect may not have come about if the command as a whole failed.
	NeedsSuccess bool
}

// The limits on a command. The parser recurses, and loops and variables multiply what they are given.
const (
	longestCommand = 256 << 10
	mostStatements = 5000
	mostEffects    = 1000
	longestWord    = 64 << 10
)

// MayChangeFiles is a quick test that is false for most commands that have no effects, and for none that has.
func MayChangeFiles(command string) bool {
	for rest := command; ; {
		_, after, redirects := strings.Cut(rest, ">")
		if !redirects {
			break
		}
		if rest = after; !strings.HasPrefix(strings.TrimLeft(rest, " "), "/dev/") && !strings.HasPrefix(rest, "&1") && !strings.HasPrefix(rest, "&2") {
			return true
		}
	}
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return r != '-' && (r < 'a' || r > 'z') }) {
		if programOf(word) != nil || isShell(word) || word == "python" {
			return true
		}
	}
	return false
}

// Effects returns the effects of a command that starts in a folder, in order. One that cannot be parsed has none.
func Effects(command, folder string) []Effect {
	w := walker{scope: scope{folder: folder, variables: map[string]string{}}}
	statements := parse(command)
	for i, statement := range statements {
		w.needsSuccess = w.exitsOnError || i == len(statements)-1
		w.walk(statement)
	}
	return w.effects
}

func parse(command string) []*syntax.Stmt {
	if len(command) > longestCommand {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

// scope is what a subshell has a copy of.
type scope struct {
	// folder is empty once it is not known.
	folder    string
	variables map[string]string
}

// walker goes through statements as if each of them ran.
type walker struct {
	scope
	effects                    []Effect
	statements                 int
	needsSuccess, exitsOnError bool
}

func (w *walker) walk(statement *syntax.Stmt) {
	syntax.Walk(statement, func(node syntax.Node) (descend bool) {
		switch node := node.(type) {
		case *syntax.Stmt:
			if w.statements++; w.statements > mostStatements {
				return false
			}
			w.addRedirects(node.Redirs)
			if call, ok := node.Cmd.(*syntax.CallExpr); ok {
				w.addCall(call, node.Redirs)
				return false
			}
		case *syntax.Assign:
			w.assign(node)
		case *syntax.Subshell:
			w.inSubshell(node.Stmts)
			return false
		case *syntax.ForClause:
			w.loop(node)
			return false
		case *syntax.FuncDecl, *syntax.Word:
			return false
		}
		return true
	})
}

func (w *walker) inSubshell(statements []*syntax.Stmt) {
	outer := w.scope
	w.variables = maps.Clone(w.variables)
	for _, statement := range statements {
		w.walk(statement)
	}
	w.scope = outer
}

func (w *walker) loop(loop *syntax.ForClause) {
	name, values := "", []string{unknown}
	if over, ok := loop.Loop.(*syntax.WordIter); ok {
		name, values = over.Name.Value, w.words(over.Items)
	}
	for _, value := range values {
		if w.statements > mostStatements {
			return
		}
		w.variables[name] = value
		for _, statement := range loop.Do {
			w.walk(statement)
		}
	}
}

func (w *walker) assign(assignment *syntax.Assign) {
	switch {
	case assignment.Name == nil, assignment.Naked:
	case assignment.Value == nil, assignment.Append, assignment.Index != nil:
		delete(w.variables, assignment.Name.Value)
	default:
		w.variables[assignment.Name.Value] = w.text(assignment.Value.Parts, false)
	}
}

func (w *walker) addRedirects(redirects []*syntax.Redirect) {
	for _, redirect := range redirects {
		switch redirect.Op {
		case syntax.RdrOut, syntax.RdrClob, syntax.RdrAll:
			w.add(api.FileWritten, w.text(redirect.Word.Parts, false))
		case syntax.AppOut, syntax.AppAll:
			w.add(api.FileEdited, w.text(redirect.Word.Parts, false))
		default:
		}
	}
}

func (w *walker) addCall(call *syntax.CallExpr, redirects []*syntax.Redirect) {
	if len(call.Args) == 0 {
		for _, assignment := range call.Assigns {
			w.assign(assignment)
		}
	}
	words := withoutWrappers(w.words(call.Args))
	if len(words) == 0 {
		return
	}
	name, args := filepath.Base(words[0]), words[1:]
	switch program := programOf(name); {
	case program != nil:
		program(w, args)
	case name == "cd", name == "pushd", name == "popd":
		w.changeFolder(operands(args))
	case name == "set":
		w.exitsOnError = w.exitsOnError || hasFlag(args, "e", "")
	case name == "read":
		for _, variable := range operands(args) {
			delete(w.variables, variable)
		}
	case isShell(name) && hasFlag(args, "c", ""):
		w.inSubshell(parse(first(operands(args))))
	case strings.HasPrefix(name, "python"):
		w.addPython(cmp.Or(valueOf(args, "-c"), w.hereDocument(redirects)))
	}
}

func isShell(name string) bool { return name == "bash" || name == "sh" || name == "zsh" }

func (w *walker) changeFolder(to []string) {
	if target := first(to); target == "-" || strings.HasPrefix(target, "~") {
		w.folder = ""
	} else {
		w.folder = w.resolve(target)
	}
}

// resolve returns a path from the root on, or nothing if that is not known. A path in the home folder keeps its "~".
func (w *walker) resolve(path string) string {
	switch {
	case path == "", strings.Contains(path, unknown):
		return ""
	case filepath.IsAbs(path), path[0] == '/', path[0] == '~':
		return filepath.Clean(path)
	case w.folder == "":
		return ""
	default:
		return filepath.Join(w.folder, path)
	}
}

func (w *walker) add(action api.FileAction, paths ...string) {
	for _, given := range paths {
		if len(w.effects) == mostEffects {
			return
		}
		path := w.resolve(given)
		isSame := func(known Effect) bool { return known.Path == path && known.Action == action }
		if path != "" && given != "-" && !strings.HasPrefix(given, "/dev/") && !slices.ContainsFunc(w.effects, isSame) {
			w.effects = append(w.effects, Effect{path, action, w.needsSuccess})
		}
	}
}
