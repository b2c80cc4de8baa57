// Package value is what is known of JavaScript values before a run.
//
//	const lens = args.deep ? 'security' : 'style'    a Choice of two constants
//	const review = await agent(…)                    an Unknown that is the result of that node
//	const label = `${lens}:${review.file}`           a Concat; its Templates are security:‹file› and style:‹file›
//	const jobs = review.findings.map(…)              a List with one Item that stands for many
//
// The functions here only look at values or make new ones. What depends on the point that
// the interpreter has reached is in package memory.
package value
