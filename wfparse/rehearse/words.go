package rehearse

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/internal/usage"
)

func lineOf(place engine.Place) string {
	if place.Script != "" {
		return fmt.Sprintf("line %d of %s", place.Line, place.Script)
	}
	return fmt.Sprint("line ", place.Line)
}

func onLine(place engine.Place) string { return "on " + lineOf(place) }

func sentence(text string) string {
	if strings.HasSuffix(text, ".”") {
		return text
	}
	return strings.TrimSuffix(text, ".") + "."
}

func capitalised(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

// shortened returns a script's text as one line of bounded length.
func shortened(text string) string {
	const longest = 200
	letters := []rune(strings.Join(strings.Fields(text), " "))
	if len(letters) > longest {
		return string(letters[:longest]) + "…"
	}
	return string(letters)
}

func quoted(text string) string { return "“" + shortened(text) + "”" }

// listed gives numbers as in "3, 5 and 8".
func listed(numbers []int) string {
	const most = 8
	words := strings.Fields(strings.Trim(fmt.Sprint(numbers), "[]"))
	if len(words) > most {
		words = append(words[:most-1], fmt.Sprint(len(words)-most+1, " more"))
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// nullish matches the interpreter's messages for an operation on null or undefined.
var nullish = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\b(undefined|null)\b|not object coercible|not iterable`)
})

// namedField matches the field in the interpreter's message for a read or a call that failed.
var namedField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:property|member) '([^']+)'`) })

func isNullish(throw *engine.Throw) bool {
	return throw.Name == "TypeError" && nullish().MatchString(throw.Message)
}

func (r *rehearsal) operandOf(throw *engine.Throw) (usage.Operand, usage.Origin) {
	script := r.scriptAt(throw.Site.Last()).usage
	field := ""
	if match := namedField().FindStringSubmatch(throw.Message); match != nil {
		field = match[1]
	}
	operand := script.Operand(position(throw.Site.Last()), field)
	return operand, script.Origin(operand)
}

// whatThrew describes a throw, as in "line 9 reads `review.ok` and throws a TypeError". The interpreter words its
// errors otherwise than Claude Code does, so the code is quoted in their place where that is possible.
func (r *rehearsal) whatThrew(throw *engine.Throw) string {
	line := lineOf(throw.Site.Last())
	if len(throw.Site) == 0 {
		line = "the script"
	}
	switch operand, _ := r.operandOf(throw); {
	case strings.HasPrefix(throw.Message, "Object has no member") && operand.Code != "":
		return fmt.Sprintf("%s calls `%s.%s()`, which is no function, and throws a TypeError", line, operand.Code, operand.Field)
	case !isNullish(throw):
		return line + " throws " + quoted(errorText(throw))
	case operand.Code != "" && operand.Field != "":
		return fmt.Sprintf("%s reads `%s.%s` and throws a TypeError", line, operand.Code, operand.Field)
	case operand.Code != "":
		return fmt.Sprintf("%s uses `%s` and throws a TypeError", line, operand.Code)
	case operand.Field != "":
		return fmt.Sprintf("%s reads `%s` from a value that is not there and throws a TypeError", line, operand.Field)
	}
	return line + " uses a value that is not there and throws a TypeError"
}

func effectAt(site engine.Site) *Place {
	if len(site) == 0 {
		return nil
	}
	return new(Place(site.Last()))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
