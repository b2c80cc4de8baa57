// Package script is a parsed workflow script with what can be read off its tree alone: its meta, which of
// its names can change, and a caption for any of its conditions.
package script
