// Package wfparse draws the flowchart of a Claude Code workflow script without running it.
//
// This script, after its meta,
//
//	const ask = (label, task) => agent(task, { label })
//	let approved = false
//	for (let round = 1; round <= 3; round++) {
//		await ask('fix', 'Fix the bug.')
//		const review = await ask('review', 'Review the fix.')
//		if (review.verdict === 'PASS') { approved = true; break }
//	}
//	if (!approved) return { status: 'BLOCKED' }
//	return { status: 'DONE' }
//
// becomes this graph, with a loop of at most three rounds:
//
//	fix ──► review ── pass ───────────► done
//	 ▲        │ │
//	 └─ fail ─┘ └──── out of rounds ──► blocked
//
// The helper is written out at each of its two uses. The test of approved is not drawn, and no edge leads
// from a passed review to blocked, since the value of approved is known on each way out of the loop.
//
// [Parse] gives the graph, and a [Locator] that finds the node of each call that the script makes when it
// runs. What cannot be known before the run is a [Finding], never a guess. [Check] tells whether Claude Code
// would launch the script. Package engine runs scripts, and nothing here depends on it.
//
// # How it works
//
// The packages under internal are, from the text to the graph:
//
//	syntax, script   parse the text, and note which names can change
//	interpret        follows the tree with partly known values (value, memory), and gives the flow
//	flow             is that control flow, with every helper written out
//	draw, naming     keep the nodes worth showing, and name and join them
//	launch           applies Claude Code's own rules, for Check
package wfparse
