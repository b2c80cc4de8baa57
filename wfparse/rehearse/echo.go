package rehearse

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// mostEchoes is the number of kinds of made-up texts in a prompt that stand-ins repeat, each on a route of its own.
const mostEchoes = 3

// numberedText matches what plainText makes up for an answer or an item of a list.
var numberedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`example(?:-[a-z]+)+(?:-\d+)+`) })

// echoesIn returns the made-up texts in a prompt that are of the nth kind to appear in it, from 1. Texts of a kind
// differ only in their numbers.
func echoesIn(prompt string, n int) []string {
	if n == 0 {
		return nil
	}
	kindOf := func(text string) string { return strings.TrimRight(text, "-0123456789") }
	texts := distinct(numberedText().FindAllString(prompt, -1))
	var kinds []string
	for _, text := range texts {
		if kind := kindOf(text); len(kinds) < n && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return kindOf(text) != kinds[len(kinds)-1] })
}

// echo plays routes on which stand-ins repeat what their prompts name, while some agent has not been reached. That gets
// past a script's check that each task was answered for, or that an answer is about what was asked.
func (e *explorer) echo(widest route) {
	for widest.echo = 1; widest.echo <= mostEchoes && len(e.unreached(e.novel)) > 0; widest.echo++ {
		e.add(e.play(widest))
	}
}
