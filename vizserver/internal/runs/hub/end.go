package hub

import "github.com/cwviz/cwviz/vizserver/internal/model/run"

// End returns how the run ended, with its causes apart and uncut. It is the zero value for a run that has not.
func (r *Run) End() (end run.End, err error) {
	err = r.read(func(m *model) {
		if m.run.End != nil {
			end = *m.run.End
		}
	})
	return end, err
}
