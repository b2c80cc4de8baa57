package transcript

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"

	"github.com/cwviz/cwviz/vizserver/internal/parallel"
	"github.com/cwviz/cwviz/vizserver/internal/source"
	"github.com/cwviz/cwviz/vizserver/internal/source/jsonl"
)

// Walk reads many transcripts in parallel, and returns what read makes of each, in the order given.
// When ctx ends it stops, and returns the cause.
func Walk[T any](ctx context.Context, agents []source.AgentFiles, read func(*Reading) T) ([]T, error) {
	made := make([]T, len(agents))
	parallel.Each(len(agents), func(i int) {
		if ctx.Err() == nil {
			made[i] = read(&Reading{AgentFiles: agents[i], done: ctx.Done()})
		}
	})
	return made, ctx.Err()
}

// Reading is one pass over an agent's transcript.
type Reading struct {
	source.AgentFiles
	// Part is the index in Paths of the file that is being read.
	Part int
	// Found tells that some file of the transcript was there, and Err why one could not be read.
	Found bool
	Err   error

	done <-chan struct{}
}

// Messages yields the transcript's messages over all its files. A message is valid until the next is read.
func (r *Reading) Messages() iter.Seq[*Message] { return Messages(r.Rows()) }

// Rows yields the transcript's rows undecoded, for a reader that can pass over most of them.
func (r *Reading) Rows() iter.Seq[jsonl.Row] {
	return func(yield func(jsonl.Row) bool) {
		for r.Part = range r.Paths {
			if !r.readPart(yield) {
				return
			}
		}
	}
}

func (r *Reading) readPart(yield func(jsonl.Row) bool) (more bool) {
	file, err := jsonl.Open(r.Paths[r.Part])
	if errors.Is(err, fs.ErrNotExist) {
		return true
	}
	r.Found = true
	if err != nil {
		r.Err = cmp.Or(r.Err, err)
		return true
	}
	defer file.Close()
	for row := range file.After(0) {
		select {
		case <-r.done:
			return false
		default:
		}
		if !yield(row) {
			return false
		}
	}
	r.Err = cmp.Or(r.Err, file.Err)
	return true
}
