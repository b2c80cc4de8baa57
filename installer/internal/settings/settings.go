// Package settings reads Claude Code's settings files and edits cwviz's hooks in
// them. An edit changes no other byte.
package settings

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/tailscale/hujson"

	"github.com/cwviz/cwviz/hookfwd/controldir"
)

// Entry is one of cwviz's hooks, registered for one event.
type Entry struct {
	Event   string `json:"-"`
	Matcher string `json:"-"`

	Type    string `json:"type"`
	Command string `json:"command"`
	// Args is empty, not nil, for a command with no arguments: Claude Code then uses no shell.
	Args  []string `json:"args"`
	Async bool     `json:"async,omitempty"`
	// Timeout is in seconds. A user may change it.
	Timeout float64 `json:"timeout,omitempty"`
}

// Program returns the name of the entry's program, with no folder or extension.
func (e Entry) Program() string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(e.Command, `\`, "/")), ".exe")
}

// SameRole reports whether two entries do the same job, wherever their programs lie and whatever their caps.
func (e Entry) SameRole(other Entry) bool {
	return e.Event == other.Event && e.Matcher == other.Matcher && e.Type == other.Type &&
		e.Program() == other.Program() && e.Async == other.Async &&
		(e.Args == nil) == (other.Args == nil) && slices.Equal(e.WithCap("").Args, other.WithCap("").Args)
}

// WithCap returns the entry with a cap among its arguments in place of any that it had. An empty one is none.
func (e Entry) WithCap(usd string) Entry {
	e.Args = slices.DeleteFunc(slices.Clone(e.Args), func(arg string) bool { return strings.HasPrefix(arg, controldir.CapFlag) })
	if usd != "" {
		e.Args = append(e.Args, controldir.CapFlag+usd)
	}
	return e
}

// isOurs tells cwviz's hooks from the user's, which include any shell line that calls cwviz.
func (e Entry) isOurs() bool {
	if e.Args == nil && strings.ContainsAny(e.Command, " \t\n;&|") {
		return false
	}
	return e.Program() == "cwviz-hook" || e.Program() == "cwviz-serve" && slices.Equal(e.Args, []string{"session-start"})
}

// Settings is what a settings file says that bears on cwviz.
type Settings struct {
	// Entries are cwviz's hooks.
	Entries []Entry `json:"-"`

	DisableAllHooks       *bool          `json:"disableAllHooks"`
	AllowManagedHooksOnly *bool          `json:"allowManagedHooksOnly"`
	Env                   map[string]any `json:"env"`
	EnabledPlugins        map[string]any `json:"enabledPlugins"`
}

// Parse reads the text of a settings file. An error names the line.
func Parse(file []byte) (Settings, error) {
	d, err := parse(file)
	if err != nil {
		return Settings{}, err
	}
	if err := d.checkHooks(); err != nil {
		return Settings{}, err
	}
	var s Settings
	_ = json.Unmarshal(d.text, &s) // a setting of another type is left unset
	d.filterHooks(func(entry Entry, _ container) bool {
		s.Entries = append(s.Entries, entry)
		return true
	})
	return s, nil
}

func (d *document) top() container {
	return container{Value: &d.root}
}

// isEvent tells an event's name from keys such as "//", which people use as comments.
func isEvent(name string) bool {
	return strings.IndexFunc(name, unicode.IsUpper) == 0
}

// checkHooks makes sure of the shape {"hooks": {EVENT: [{"hooks": [{…}]}]}}.
func (d *document) checkHooks() error {
	hooks, _, ok := d.top().member("hooks")
	if !ok {
		return nil
	}
	if hooks.Value.Value.Kind() != '{' {
		return d.errorAt(hooks.StartOffset, `"hooks" must be an object`)
	}
	for i := range hooks.len() {
		if _, groups := hooks.item(i); isEvent(hooks.name(i)) {
			if wrong, ok := misshapenGroup(groups); ok {
				return d.errorAt(wrong.StartOffset, string(hujson.String("hooks."+hooks.name(i)))+` must be a list like [{"hooks": [{"type": …}]}]`)
			}
		}
	}
	return nil
}

func misshapenGroup(groups container) (container, bool) {
	if wrong, ok := notListOfObjects(groups); ok {
		return wrong, true
	}
	for i := range groups.len() {
		_, group := groups.item(i)
		list, _, ok := group.member("hooks")
		if !ok {
			return group, true
		}
		if wrong, ok := notListOfObjects(list); ok {
			return wrong, true
		}
	}
	return container{}, false
}

func notListOfObjects(list container) (container, bool) {
	if list.Value.Value.Kind() != '[' {
		return list, true
	}
	for i := range list.len() {
		if _, item := list.item(i); item.Value.Value.Kind() != '{' {
			return item, true
		}
	}
	return container{}, false
}

// filterHooks calls keep with each of cwviz's hooks and removes those that it refuses,
// along with a group that is left empty. It returns the events that lost a group.
func (d *document) filterHooks(keep func(Entry, container) bool) (shortened []string) {
	hooks, _, ok := d.top().member("hooks")
	if !ok {
		return nil
	}
	for i := range hooks.len() {
		event := hooks.name(i)
		groups, last, _ := hooks.member(event)
		if !isEvent(event) || i != last {
			continue
		}
		for g := 0; g < groups.len(); g++ {
			_, group := groups.item(g)
			emptied := filterGroup(event, group, keep)
			if emptied {
				groups.remove(g)
				g--
				shortened = append(shortened, event)
			}
		}
	}
	return slices.Compact(shortened)
}

func filterGroup(event string, group container, keep func(Entry, container) bool) (emptied bool) {
	var matcher string
	if value, _, ok := group.member("matcher"); ok {
		_ = json.Unmarshal(value.Pack(), &matcher) // any other type matches as none
	}
	list, _, _ := group.member("hooks")
	for i := 0; i < list.len(); i++ {
		_, hook := list.item(i)
		entry := Entry{Event: event, Matcher: matcher}
		if json.Unmarshal(hook.Pack(), &entry) == nil && entry.isOurs() && !keep(entry, hook) {
			list.remove(i)
			i--
			emptied = list.len() == 0
		}
	}
	return emptied
}
