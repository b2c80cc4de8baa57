// Package memory holds the variables, objects and lists of a script while it is interpreted.
//
// Each piece of code is interpreted once, although it may run any number of times. So each side of a condition,
// round of a loop and job is a value.Region, and what a region writes is afterwards either value:
//
//	let tier = 'quick'
//	if (args.deep) tier = 'deep'    a region; inside it, tier is 'deep'
//	log(tier)                       tier is 'quick' or 'deep'
package memory
