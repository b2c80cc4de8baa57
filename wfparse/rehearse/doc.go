// Package rehearse runs a workflow script on stand-in agents, to find out what it will do before anyone pays for it.
//
//	report := rehearse.Script(source, rehearse.Options{})
//	for _, finding := range report.Findings {
//		fmt.Println(finding.Line, finding.Message)
//	}
//
// A rehearsal has four stages.
//
//  1. Without arguments, it tries those that the script's use of args suggests, and keeps the ones that get furthest (args.go).
//  2. It explores routes (explore.go). A stand-in answers from the call's schema, or in the words that the script looks
//     for (standin.go). Wherever it has a choice, such as an enum or the length of a list, a route says which option to
//     take. Each option is tried in turn, and a route that reaches something new is varied again.
//  3. It looks for faults on those routes (faults.go), and leaves out those that only a made-up value caused.
//  4. It plays the routes again and lets one call die on each (deaths.go).
//
// The effort is counted in calls and steps and never in time, so the same input always gives the same report. Memory is
// not bounded, nor is the time of one built-in operation: rehearse scripts that you do not trust in a process of their own.
package rehearse
