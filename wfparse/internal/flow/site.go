package flow

import "slices"

// A Site is a call together with the calls that lead to it. The sites form a tree, except
// that a recursive call leads back to the site at which its function was first called.
type Site struct {
	// At is the position of the call, and Outer the call that makes it. Both are zero for a root.
	At    Position
	Outer *Site
	// Inner holds the calls that this one makes.
	Inner map[Position][]*Site
}

// A Position is a line and column, from 1. It need not say which child workflow it is in, since the calls that lead
// to it do.
type Position struct {
	InChild      bool
	Line, Column int
}

// Enter returns the site of a call that is made at a position, and adds it if it is new.
func (s *Site) Enter(at Position) *Site {
	if len(s.Inner[at]) == 0 {
		s.Link(at, &Site{At: at, Outer: s})
	}
	return s.Inner[at][0]
}

// Link makes a call at a position lead to the given site too.
func (s *Site) Link(at Position, to *Site) {
	if s.Inner == nil {
		s.Inner = map[Position][]*Site{}
	}
	if !slices.Contains(s.Inner[at], to) {
		s.Inner[at] = append(s.Inner[at], to)
	}
}
