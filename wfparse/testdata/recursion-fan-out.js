export const meta = { name: 'recursion-fan-out', description: 'A test script' }
const descend = (topics, depth) => parallel(topics.map(topic => () => research(topic, depth + 1)))
async function research(topic, depth = 0) {
  const notes = await agent(`Read up on ${topic}.`, { label: `read:${topic}` })
  if (depth >= 2) return notes
  const deeper = await descend(notes.topics, depth)
  return agent(`Merge ${deeper}.`, { label: `merge:${topic}` })
}
await research('the market')
await agent('Write the report.', { label: 'report' })
