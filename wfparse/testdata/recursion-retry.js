export const meta = { name: 'recursion-retry', description: 'A test script' }
async function attempt(task, left) {
  const review = await agent(`Review ${task}.`, { label: 'review' })
  if (review.verdict === 'PASS') return { status: 'DONE' }
  if (left === 0) return { status: 'BLOCKED' }
  await agent(`Fix ${task}.`, { label: 'fix' })
  return attempt(task, left - 1)
}
return attempt('the draft', 3)
