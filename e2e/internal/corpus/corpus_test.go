package corpus

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/matryer/is"

	"github.com/cwviz/cwviz/wfparse/engine"
	"github.com/cwviz/cwviz/wfparse/engine/retrace"
)

func TestTranscriptsHoldTheRunsTokens(t *testing.T) {
	for _, shared := range []bool{false, true} {
		is := is.New(t)
		spec := Sweep(20)
		spec.Shared = shared
		run := NewHome(t, t.TempDir(), 1).Finished(spec)
		var sum Tokens
		size := 0
		for _, agent := range run.Agents {
			data, err := os.ReadFile(run.TranscriptPath(agent))
			is.NoErr(err)
			size += len(data)
			sum.add(tokensIn(is, data))
		}
		is.Equal(sum, run.Tokens)
		is.True(size > 20*150_000 && size < 20*270_000) // transcripts are about 200 KB
	}
}

func tokensIn(is *is.I, transcript []byte) (sum Tokens) {
	messages := map[string]Tokens{}
	for line := range bytes.Lines(transcript) {
		var row struct {
			Message struct {
				ID    string
				Usage map[string]any
			}
		}
		is.NoErr(json.Unmarshal(line, &row))
		figure := func(name string) int64 {
			n, _ := row.Message.Usage[name].(float64)
			return int64(n)
		}
		messages[row.Message.ID] = Tokens{
			figure("input_tokens"), figure("output_tokens"), figure("cache_read_input_tokens"), figure("cache_creation_input_tokens"),
		}
	}
	for _, used := range messages {
		sum.add(used)
	}
	return sum
}

func TestTheSeedDecidesTheRuns(t *testing.T) {
	is := is.New(t)
	newest := func(seed uint64) *Run { return NewHome(t, t.TempDir(), seed).Archive(3)[0] }
	first, again, other := newest(1), newest(1), newest(2)
	is.Equal(first.ID, again.ID)
	is.Equal(first.Tokens, again.Tokens)
	is.Equal(first.Counts(), again.Counts())
	is.True(first.ID != other.ID)
}

func TestRunsAgreeWithTheirScripts(t *testing.T) {
	home := NewHome(t, t.TempDir(), 1)
	for _, run := range append(home.Archive(12), home.Finished(Port(20)), home.Finished(Ship(3, 2))) {
		is := is.New(t)
		script, err := engine.Compile(run.Source())
		is.NoErr(err)
		r := retrace.New(script, retrace.Options{})
		r.Feed(run.Rows...)
		trace := r.Trace()
		is.True(trace.Keyed)
		is.Equal(trace.Parted, nil)
	}
}

func TestSixteenAgentsRunAtATime(t *testing.T) {
	is := is.New(t)
	run := NewHome(t, t.TempDir(), 1).Live(Sweep(30), os.Getpid())
	rows, most := 0, 0
	for _, more := run.Advance(); more; _, more = run.Advance() {
		rows, most = rows+1, max(most, run.Counts()["running"])
	}
	is.Equal(rows, 60)
	is.Equal(most, 16)
	is.Equal(run.Status, "completed")
}
