package profile

import (
	"cmp"
	"fmt"
	"path"
	"slices"

	"github.com/cwviz/cwviz/vizserver/internal/model/api"
	"github.com/cwviz/cwviz/vizserver/internal/textutil"
)

const (
	// leastReaders is above three, because three agents that vote on one file have to read it.
	leastReaders = 4
	// bytesPerToken is on the high side for text and code, so that an estimate by it errs low.
	bytesPerToken  = 4
	mostFilesNamed = 3
)

// sharedFile is a file that nearly every agent of a node read.
type sharedFile struct {
	path  string
	reads []use
	// readers counts attempts, as each reads the file anew.
	readers int
}

// sharedFiles finds the files that three quarters of a node's agents read and most did not change, the most read first.
func (p *profiler) sharedFiles() (files []sharedFile) {
	reads, changes := map[string][]use{}, map[string][]use{}
	for _, a := range p.attempts {
		for i := range a.work.Calls {
			call := &a.work.Calls[i]
			for _, file := range call.Reads {
				if call.To != 0 {
					reads[file] = append(reads[file], use{a, call})
				}
			}
			if call.Changes != "" {
				changes[call.Changes] = append(changes[call.Changes], use{a, call})
			}
		}
	}
	for file, uses := range reads {
		if len(uses) < leastReaders {
			continue
		}
		readers := attemptsIn(uses)
		// An agent has to read a file before it may edit it.
		if p.isMostOfANode(stepsOf(readers)) && 2*len(attemptsIn(changes[file])) < len(readers) {
			files = append(files, sharedFile{file, uses, len(readers)})
		}
	}
	slices.SortFunc(files, func(a, b sharedFile) int {
		return cmp.Or(cmp.Compare(b.readers, a.readers), cmp.Compare(a.path, b.path))
	})
	return files
}

// isMostOfANode reports whether enough steps are three quarters of the run, or of one of its nodes.
func (p *profiler) isMostOfANode(steps []int) bool {
	isMost := func(some, all int) bool { return some >= leastReaders && 4*some >= 3*all }
	counts := map[string]int{}
	return isMost(len(steps), len(p.Run.Steps)) || slices.ContainsFunc(steps, func(index int) bool {
		node := p.Run.Steps[index].Node
		counts[node]++
		return isMost(counts[node], p.onNode[node])
	})
}

// sharedReads prices what fetching the files cost: the calls, and adding their text to each agent's cache.
// Carrying the text through later turns is left out, as a prompt that held it would cost that too.
func (p *profiler) sharedReads() []api.ProfileFinding {
	files := p.sharedFiles()
	var b bill
	var readers []*attempt
	var evidence []string
	for i, file := range files {
		var sizes []int64
		for _, u := range file.reads {
			tokens := int64(u.call.Bytes / len(u.call.Reads) / bytesPerToken)
			p.chargeCall(&b, u.attempt, u.call, 1/float64(len(u.call.Reads)))
			if turns, next := u.attempt.work.Turns, u.call.Turn+1; next < len(turns) {
				// A picture has far more bytes than tokens.
				if grown := turns[next].Context() - turns[next-1].Context(); grown > 0 {
					tokens = min(tokens, grown)
				}
				p.charge(&b, u.attempt, next, p.priceAs(&turns[next].Usage, asWritten(&turns[next], tokens)))
			}
			sizes = append(sizes, tokens)
		}
		readers = append(readers, attemptsIn(file.reads)...)
		if i < mostFilesNamed {
			evidence = append(evidence, fmt.Sprintf("%s: about %s tokens, read by %d agents.", textutil.OneLine(file.path, longestPath), textutil.Compact(median(sizes)), file.readers))
		}
	}
	if !p.matters(b.Cost) {
		return nil
	}
	b.settle()
	found, agents := p.finding(api.FindingSharedRead, b.Cost, readers), p.agentCount()
	found.Message = howMany(files[0].readers, agents) + " read the same file, " + textutil.OneLine(path.Base(files[0].path), longestPath)
	if more := len(files) - mostFilesNamed; more > 0 {
		evidence = append(evidence, "And "+textutil.Count(more, "more file")+".")
	}
	if agents > len(p.Run.Steps) {
		evidence = append(evidence, "An agent that was restarted counts again, since it has to read again.")
	}
	evidence = append(evidence, "The cost is that of the calls, and of writing the text to each agent's cache.")
	found.Evidence = evidence
	found.Advice = "Have one agent read it, and put what the others need in their prompts. That saves each of them the call, and the parts that it has no use for."
	return []api.ProfileFinding{found}
}

const longestPath = 160

// agentCount counts the attempts that had an agent.
func (p *profiler) agentCount() (count int) {
	for _, a := range p.attempts {
		if a.AgentID != "" {
			count++
		}
	}
	return count
}
