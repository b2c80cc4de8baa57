export const meta = {
  name: 'ship',
  description: 'Develop each ticket until its review passes',
  phases: [{ title: 'Plan' }, { title: 'Develop' }, { title: 'Review' }, { title: 'Commit' }],
}
const VERDICT = { type: 'object', required: ['verdict'], properties: { verdict: { type: 'string' }, findings: { type: 'array' } } }

const plan = await agent('List the tickets, one a line.', { label: 'plan', phase: 'Plan' })
for (const ticket of plan.split('\n')) {
  let review
  for (let round = 1; round <= 3; round++) {
    await agent(`Develop ${ticket}.\n${review?.findings ?? ''}`, { label: `${ticket}/develop:r${round}`, phase: 'Develop' })
    review = await agent(`Review ${ticket}.`, { label: `${ticket}/review:r${round}`, phase: 'Review', schema: VERDICT })
    if (review?.verdict === 'PASS') break
  }
  if (review?.verdict !== 'PASS') return { status: 'BLOCKED' }
}
const report = await agent('Commit the changes.', { label: 'commit', phase: 'Commit' })
return { report }
