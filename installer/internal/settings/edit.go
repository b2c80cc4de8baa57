package settings

import (
	"maps"
	"slices"

	"github.com/tailscale/hujson"
)

// Blanks remembers the places that the user had left empty before cwviz filled
// them. The text cannot tell them from places that cwviz made, and they have to
// come back as they were. Each place maps to the white space that it held, and
// nothing else of the settings is kept.
type Blanks map[string]string

// The places other than an event's list, which goes by the event's name.
const (
	wholeFile = "file"
	topObject = "top"
	hooksKey  = "hooks"
)

// Set makes entries the only hooks of cwviz's in a settings file. Entries that
// are there stay in their place, and get their new command if the program has
// moved, and their new cap. Setting none undoes every earlier Set, given the blanks that the last
// one returned.
//
// A nil file is one that does not exist, in the result too.
func Set(file []byte, entries []Entry, blanks Blanks) ([]byte, Blanks, error) {
	before, err := Parse(file)
	if err != nil {
		return nil, nil, err
	}
	if len(before.Entries) == 0 {
		if len(entries) == 0 {
			return file, nil, nil
		}
		blanks = nil // they are of an install that was removed by hand
	}
	d, err := parse(file)
	if err != nil {
		return nil, nil, err
	}
	e := editor{d, Blanks{}}
	maps.Copy(e.blanks, blanks)

	missing := slices.Clone(entries)
	shortened := d.filterHooks(func(found Entry, hook container) bool {
		i := slices.IndexFunc(missing, found.SameRole)
		if i < 0 {
			return false
		}
		if command, _, ok := hook.member("command"); ok && found.Command != missing[i].Command {
			command.Value.Value = hujson.String(missing[i].Command)
		}
		if args, _, ok := hook.member("args"); ok && !slices.Equal(found.Args, missing[i].Args) {
			d.replaceItems(args, found.Args, missing[i].Args)
		}
		missing = slices.Delete(missing, i, i+1)
		return true
	})
	for _, entry := range missing {
		e.register(entry, slices.Contains(shortened, entry.Event))
	}
	if isBlank(file) {
		delete(e.blanks, topObject)
		if file != nil {
			e.blanks[wholeFile] = string(file)
		}
	}
	return e.prune(shortened), e.blanks, nil
}

// replaceItems turns a list of the old strings into one of the new, and leaves the start that they share as it is written.
func (d *document) replaceItems(list container, old, now []string) {
	shared := 0
	for shared < min(len(old), len(now)) && old[shared] == now[shared] {
		shared++
	}
	for _, item := range now[shared:] {
		d.add(list, "", item)
	}
	for range old[shared:] {
		list.remove(shared)
	}
}

type editor struct {
	*document
	blanks Blanks
}

// register appends a group that holds entry alone. lostGroup says that the event's
// list has just lost a group, so that it is not the user who left it empty.
func (e editor) register(entry Entry, lostGroup bool) {
	hooks, _, ok := e.top().member(hooksKey)
	if ok {
		e.noteBlank(hooksKey, hooks)
	} else {
		e.noteBlank(topObject, e.top())
		hooks = e.add(e.top(), hooksKey, struct{}{})
	}
	groups, _, ok := hooks.member(entry.Event)
	if !ok {
		groups = e.add(hooks, entry.Event, []any{})
	} else if !lostGroup {
		e.noteBlank(entry.Event, groups)
	}
	e.add(groups, "", struct {
		Matcher string  `json:"matcher,omitempty"`
		Hooks   []Entry `json:"hooks"`
	}{entry.Matcher, []Entry{entry}})
}

func (e editor) noteBlank(place string, c container) {
	if c.len() == 0 {
		e.blanks[place] = string(*c.closing())
	}
}

// prune drops what the loss of groups from events has left empty, and returns the file.
func (e editor) prune(events []string) []byte {
	if len(events) == 0 {
		return e.bytes()
	}
	hooks, hooksIndex, _ := e.top().member(hooksKey)
	for _, event := range events {
		groups, i, _ := hooks.member(event)
		if e.isEmptyAndOurs(event, groups) {
			hooks.remove(i)
		} else {
			e.restoreBlank(event, groups)
		}
	}
	if e.isEmptyAndOurs(hooksKey, hooks) {
		e.top().remove(hooksIndex)
	} else {
		e.restoreBlank(hooksKey, hooks)
	}
	if !e.isEmptyAndOurs(topObject, e.top()) {
		e.restoreBlank(topObject, e.top())
		return e.bytes()
	}
	if blank, ok := e.blanks[wholeFile]; ok {
		return []byte(blank)
	}
	return nil
}

// isEmptyAndOurs reports whether c is empty and was made by cwviz, so that it can go.
func (e editor) isEmptyAndOurs(place string, c container) bool {
	_, wasUsers := e.blanks[place]
	return c.len() == 0 && !wasUsers
}

// restoreBlank gives a place that the user had left empty its white space back, if it is empty again.
func (e editor) restoreBlank(place string, c container) {
	if c.len() == 0 {
		*c.closing() = hujson.Extra(e.blanks[place])
		delete(e.blanks, place)
	}
}
