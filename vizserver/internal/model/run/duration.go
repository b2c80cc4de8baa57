package run

import "cmp"

// Span returns when an attempt started and when it last did anything, which is its end once it is over.
// The runner's report comes first, where it is about this attempt alone.
func (s *Step) Span(attempt *Attempt) (started, last Millis) {
	activity := attempt.activity()
	started, last = cmp.Or(attempt.startedAt, activity.StartedAt), cmp.Or(attempt.endedAt, activity.LastAt)
	if attempt == s.Latest() && !s.Report.Cached {
		last = cmp.Or(s.Report.EndedAt, last)
		if len(s.Attempts) == 1 && attempt.continued == 0 || started == 0 {
			started = cmp.Or(s.Report.StartedAt, started)
		}
	}
	return started, max(started, last)
}

// Duration returns how long the step was at work, up to a time at which its latest attempt ended or was last active.
// It covers all attempts and launches, and leaves out the waits for a resume or a usage limit. Zero is unknown.
//
// The runner's report has the exact start of the step's last launch, even with no transcripts. Whatever came before
// that is measured from the transcripts.
func (s *Step) Duration(until Millis) int64 {
	latest := s.Latest()
	reportedFrom := until
	if s.Report.StartedAt != 0 && !s.Report.Cached {
		reportedFrom = min(s.Report.StartedAt, until)
	}
	total := until - reportedFrom
	for i, attempt := range s.Attempts {
		started, last := s.Span(attempt)
		if started == 0 || attempt.Trip != latest.Trip {
			continue
		}
		total += max(0, min(last, reportedFrom)-started)
		activity := attempt.activity()
		for _, pause := range activity.Pauses {
			if pause.From < reportedFrom {
				pause.To = min(pause.To, reportedFrom)
			}
			total -= pause.To - pause.From
		}
		if attempt != latest && activity.Ending.ResetsAt != 0 && last >= reportedFrom {
			nextStart, _ := s.Span(s.Attempts[i+1])
			total -= max(0, nextStart-last)
		}
	}
	return int64(max(0, total))
}
