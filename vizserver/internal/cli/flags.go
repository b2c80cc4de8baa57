package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/peterbourgon/ff/v4"

	"github.com/cwviz/cwviz/vizserver/internal/output/export"
)

// parse reads the command line, and then the variables of the chosen command alone, so that no other's can fail it.
func parse(root *ff.Command, args []string) error {
	err := root.Parse(args)
	switch command := root.GetSelected(); {
	case errors.Is(err, ff.ErrHelp):
		return err
	case errors.Is(err, ff.ErrUnknownFlag) && slices.ContainsFunc(args, func(arg string) bool { return lacksADash(command, arg) }):
		return usageError("flags have two dashes")
	case err != nil:
		// The parser's first two clauses name the command and its own stage.
		return plainError(cmp.Or(errors.Unwrap(errors.Unwrap(err)), err))
	case command != root && strings.HasPrefix(args[0], "-"):
		return usageError("flags go after the command")
	default:
		return command.Flags.WalkFlags(setFromVariable)
	}
}

func lacksADash(command *ff.Command, arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	name, dashed := strings.CutPrefix(name, "-")
	_, known := command.Flags.GetFlag(name)
	return dashed && (known || name == "version")
}

// setFromVariable gives a flag that was left out its variable's value. An empty variable is none.
func setFromVariable(flag ff.Flag) error {
	name, _ := flag.GetLongName()
	variable := "CWVIZ_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))
	value := os.Getenv(variable)
	// Consent to a paid run is given each time, and is not inherited from a shell.
	if value == "" || flag.IsSet() || name == "yes" {
		return nil
	}
	err := flag.SetValue(value)
	// Several commands have --format, and a format that only another has was meant for that one.
	if err == nil || name == "format" && isOneOf(export.Formats+"|"+graphFormats+"|"+resultFormats, value) {
		return nil
	}
	return plainError(fmt.Errorf("%s=%q: %w", variable, value, err))
}

// plainError words a parser's error without the names of Go's functions.
func plainError(err error) usageError {
	text, _, _ := strings.Cut(err.Error(), "parse error: ")
	if fault, ok := errors.AsType[*strconv.NumError](err); ok && fault.Func == "ParseBool" {
		return usageError(text + "give true or false")
	} else if ok {
		return usageError(text + "give a whole number")
	}
	return usageError(strings.Replace(err.Error(), "parse error: time: ", "", 1))
}

// formatFlag is one of a list of formats, in any case.
type formatFlag struct{ formats, chosen string }

func (f *formatFlag) Set(text string) error {
	if !isOneOf(f.formats, text) {
		return errors.New("the formats are " + f.formats)
	}
	f.chosen = strings.ToLower(text)
	return nil
}

func (f *formatFlag) String() string { return f.chosen }

func isOneOf(formats, text string) bool {
	return slices.Contains(strings.Split(formats, "|"), strings.ToLower(text))
}

// mixedFlags is a flag set that also takes flags after the other arguments, as in "show last --json".
type mixedFlags struct{ *ff.FlagSet }

func newFlags(name string) mixedFlags { return mixedFlags{ff.NewFlagSet(name)} }

func (f mixedFlags) Parse(args []string) error {
	var flags, others []string
	for len(args) > 0 {
		taken := 1
		switch arg := args[0]; {
		case arg == "--":
			others, taken = append(others, args[1:]...), len(args)
		case !strings.HasPrefix(arg, "-") || arg == "-":
			others = append(others, arg)
		case f.takesValue(arg) && len(args) == 1:
			return usageError(arg + " needs a value")
		case f.takesValue(arg):
			flags, taken = append(flags, args[:2]...), 2
		default:
			flags = append(flags, arg)
		}
		args = args[taken:]
	}
	return f.FlagSet.Parse(slices.Concat(flags, []string{"--"}, others))
}

func (f mixedFlags) takesValue(arg string) bool {
	flag, known := f.GetFlag(strings.TrimLeft(arg, "-"))
	return known && flag.GetValue() != "false" && flag.GetValue() != "true"
}

// exactly checks the number of arguments.
func exactly(count int, args []string, wanted string) error {
	switch {
	case len(args) < count:
		return usageError("missing " + wanted)
	case len(args) > count:
		return usageError("unexpected argument " + args[count])
	default:
		return nil
	}
}
