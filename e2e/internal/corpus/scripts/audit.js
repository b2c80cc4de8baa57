export const meta = {
  name: 'audit',
  description: 'Look for faults from three sides, and verify each',
  phases: [{ title: 'Find' }, { title: 'Verify' }, { title: 'Summary' }],
}
const VERDICT = { type: 'object', required: ['verdict'], properties: { verdict: { type: 'string' }, findings: { type: 'array' } } }

const found = await parallel(['money', 'dates', 'access'].map(side => () =>
  agent(`Name the faults in ${side}, one a line.`, { label: `find:${side}`, phase: 'Find' })))
const faults = [...new Set(found.flatMap(lines => lines.split('\n')))]
const verified = await pipeline(faults, fault => agent(`Verify ${fault}.`, { label: `verify:${fault}`, phase: 'Verify', schema: VERDICT }))
log(`${verified.length} faults were looked at`)
const report = await agent(`Sum up: ${JSON.stringify(verified)}`, { label: 'summary', phase: 'Summary' })
return { report }
