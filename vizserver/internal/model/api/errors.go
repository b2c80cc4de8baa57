package api

import "errors"

// The errors of looking something up by its name.
var (
	ErrNotFound  = errors.New("not found")
	ErrAmbiguous = errors.New("ambiguous")
)
