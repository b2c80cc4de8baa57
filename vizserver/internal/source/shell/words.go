package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for a part that only running the command would tell. No path can hold it.
const unknown = "\x00"

// words returns the arguments that some words become.
func (w *walker) words(words []*syntax.Word) (args []string) {
	for _, word := range words {
		split := *word
		syntax.SplitBraces(&split)
		for _, parts := range withoutBraces(split.Parts) {
			text := w.text(parts, false)
			if _, isVariable := word.Parts[0].(*syntax.ParamExp); isVariable && len(word.Parts) == 1 {
				args = append(args, strings.Fields(text)...)
			} else {
				args = append(args, text)
			}
		}
	}
	return args
}

// withoutBraces makes two words of a.{c,h}. Any further braces, and ranges, stay to be unknown.
func withoutBraces(parts []syntax.WordPart) (words [][]syntax.WordPart) {
	for i, part := range parts {
		if braces, ok := part.(*syntax.BraceExp); ok && !braces.Sequence {
			for _, choice := range braces.Elems {
				words = append(words, slices.Concat(parts[:i], choice.Parts, parts[i+1:]))
			}
			return words
		}
	}
	return [][]syntax.WordPart{parts}
}

func (w *walker) text(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(w.text(part.Parts, true))
		case *syntax.ParamExp:
			text.WriteString(w.variable(part))
		default:
			text.WriteString(unknown)
		}
		if text.Len() > longestWord {
			return unknown
		}
	}
	return text.String()
}

func (w *walker) variable(use *syntax.ParamExp) string {
	if use.Param == nil || use.Excl || use.Length || use.Index != nil || use.Slice != nil || use.Repl != nil || use.Exp != nil {
		return unknown
	}
	value, known := w.variables[use.Param.Value]
	switch {
	case known:
		return value
	case use.Param.Value == "PWD" && w.folder != "":
		return w.folder
	case use.Param.Value == "HOME":
		return "~"
	default:
		return unknown
	}
}

func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var plain strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func (w *walker) hereDocument(redirects []*syntax.Redirect) string {
	for _, redirect := range redirects {
		if redirect.Hdoc != nil {
			return w.text(redirect.Hdoc.Parts, true)
		}
	}
	return ""
}

func first(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

// operands returns the arguments that are no options, nor the values of the options named.
func operands(args []string, withValue ...string) (found []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			return append(found, args[i+1:]...)
		case slices.Contains(withValue, arg):
			i++
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			found = append(found, arg)
		}
	}
	return found
}

// hasFlag reports whether an option is given by its letter, alone or among others, or by its long name.
func hasFlag(args []string, letter, long string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if name, isLong := strings.CutPrefix(arg, "--"); isLong {
			return long != "" && (name == long || strings.HasPrefix(name, long+"="))
		}
		letters, _, _ := strings.Cut(arg, ".")
		const mostLetters = 5
		return letter != "" && strings.HasPrefix(letters, "-") && len(letters) <= mostLetters && strings.Contains(letters, letter)
	})
}

// valueOf returns the value of the first of some options.
func valueOf(args []string, options ...string) string {
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if joined && slices.Contains(options, name) {
			return value
		} else if slices.Contains(options, arg) {
			return first(args[i+1:])
		}
	}
	return ""
}
