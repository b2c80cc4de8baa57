// Package engine runs a workflow script as Claude Code does, but starts no agents: the caller gives each answer.
// The script has no files, network or clock, so the same script, arguments and answers always make the same calls.
//
//	script, err := engine.Compile(source) // once; any number of runs may share it, also at the same time
//	run := script.Start(engine.Options{Args: args})
//	for run.Ending() == nil {
//		call := run.Pending()[0] // a run that has not ended always has a pending call
//		run.Answer(call, engine.Answer{Value: json.RawMessage(`"Done."`)})
//	}
//
// Start and Answer run the script until it can do no more without another answer. Afterwards the run tells which calls
// were made and from where ([Call]), what was logged, which jobs threw, and how the script ended ([Ending]).
// Package retrace answers from the journal of a real run.
//
// A run is bounded in steps, time and depth of calls ([Options]). It is not bounded in memory, and a single built-in
// operation, such as a regular expression that backtracks, cannot be stopped. Run scripts that you do not trust
// in a process of their own.
//
// Compile does not look for what makes Claude Code refuse a launch; wfparse.Check does.
package engine
