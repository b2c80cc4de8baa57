package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
)

// program adds the effects that a program has with some arguments.
type program func(w *walker, args []string)

// programOf returns nil for a program that is not known to change files.
func programOf(name string) program {
	switch name {
	case "rm", "unlink":
		return func(w *walker, args []string) { w.add(api.FileRemoved, operands(args)...) }
	case "touch", "truncate":
		return func(w *walker, args []string) { w.add(api.FileWritten, operands(args, "-s", "-r", "-d", "-t")...) }
	case "tee":
		return tee
	case "mv":
		return move
	case "cp", "ln":
		return copyFiles
	case "sed", "perl":
		return editInPlace
	case "git":
		return git
	case "patch":
		return patch
	case "dd":
		return func(w *walker, args []string) { w.add(api.FileWritten, valueOf(args, "of")) }
	case "curl", "sort":
		return func(w *walker, args []string) { w.add(api.FileWritten, valueOf(args, "-o", "--output")) }
	case "wget":
		return func(w *walker, args []string) { w.add(api.FileWritten, valueOf(args, "-O", "--output-document")) }
	case "gofmt", "goimports", "gofumpt", "prettier":
		return formatter("w", "write")
	case "clang-format":
		return formatter("i", "")
	case "eslint":
		return formatter("", "fix")
	default:
		return nil
	}
}

// withoutWrappers drops the programs that only start another, with their options.
func withoutWrappers(words []string) []string {
	for slices.Contains([]string{"sudo", "env", "command", "nohup", "timeout", "npx"}, first(words)) && !slices.Equal(words[:min(2, len(words))], []string{"command", "-v"}) {
		words = words[1:]
		for next := first(words); next != "" && (strings.ContainsAny(next[:1], "-0123456789") || strings.Contains(next, "=")); next = first(words) {
			words = words[1:]
		}
	}
	return words
}

func tee(w *walker, args []string) {
	if hasFlag(args, "a", "append") {
		w.add(api.FileEdited, operands(args)...)
	} else {
		w.add(api.FileWritten, operands(args)...)
	}
}

func move(w *walker, args []string) {
	sources, targets := sourcesAndTargets(args)
	w.add(api.FileMovedAway, sources...)
	w.add(api.FileMovedHere, targets...)
}

func copyFiles(w *walker, args []string) {
	_, targets := sourcesAndTargets(args)
	w.add(api.FileWritten, targets...)
}

// sourcesAndTargets reads the arguments of mv or cp. The last is taken for a folder if it is spelled as one, takes
// several files, or has no extension while the source has.
func sourcesAndTargets(args []string) (sources, targets []string) {
	sources = operands(args, "-t", "-S")
	folder := valueOf(args, "-t", "--target-directory")
	if folder == "" {
		if len(sources) < 2 {
			return nil, nil
		}
		sources, folder = sources[:len(sources)-1], sources[len(sources)-1]
		isFolder := len(sources) > 1 || strings.HasSuffix(folder, "/") || strings.HasSuffix(folder, ".") ||
			filepath.Ext(folder) == "" && filepath.Ext(sources[0]) != "" && !strings.HasPrefix(sources[0], folder+".")
		if !isFolder {
			return sources, []string{folder}
		}
	}
	for _, source := range sources {
		targets = append(targets, folder+"/"+filepath.Base(source))
	}
	return sources, targets
}

func editInPlace(w *walker, args []string) {
	if !hasFlag(args, "i", "in-place") {
		return
	}
	// The empty argument is the suffix that sed takes on macOS.
	files := slices.DeleteFunc(operands(args, "-e", "-f", "--expression", "--file"), func(file string) bool { return file == "" })
	if valueOf(args, "-e", "-f", "--expression", "--file") == "" && len(files) > 0 {
		// The first is the script.
		files = files[1:]
	}
	w.add(api.FileEdited, files...)
}

func patch(w *walker, args []string) {
	if !hasFlag(args, "", "dry-run") {
		w.add(api.FileEdited, first(operands(args, "-i", "-p", "-d", "-o")))
	}
}

func formatter(letter, long string) program {
	return func(w *walker, args []string) {
		if hasFlag(args, letter, long) {
			w.add(api.FileEdited, operands(args, "-r", "-c", "--config", "--ext", "-local")...)
		}
	}
}

func git(w *walker, args []string) {
	defer func(folder string) { w.folder = folder }(w.folder)
	for len(args) > 1 && (args[0] == "-C" || args[0] == "-c") {
		if args[0] == "-C" {
			w.changeFolder(args[1:])
		}
		args = args[2:]
	}
	if len(args) == 0 || hasFlag(args, "n", "dry-run") || hasFlag(args, "", "cached") {
		return
	}
	switch verb, args := args[0], args[1:]; {
	case verb == "mv":
		move(w, args)
	case verb == "rm":
		w.add(api.FileRemoved, operands(args)...)
	case verb == "restore" && (!hasFlag(args, "S", "staged") || hasFlag(args, "W", "worktree")):
		w.add(api.FileWritten, operands(args, "-s", "--source")...)
	case verb == "checkout" && slices.Contains(args, "--"):
		w.add(api.FileWritten, args[slices.Index(args, "--")+1:]...)
	}
}
