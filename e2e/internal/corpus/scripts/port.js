export const meta = {
  name: 'port',
  description: 'Port each file, and check it',
  phases: [{ title: 'List' }, { title: 'Port' }, { title: 'Check' }, { title: 'Report' }],
}
const VERDICT = { type: 'object', required: ['verdict'], properties: { verdict: { type: 'string' }, findings: { type: 'array' } } }
const RULES = 'Keep the names, the comments and the order of the functions. '.repeat(16)

const listing = await agent('List the source files, one a line.', { label: 'list', phase: 'List' })
const checks = await pipeline(
  listing.split('\n'),
  file => agent(`Port ${file}. ${RULES}`, { label: `port:${file}`, phase: 'Port' }),
  (notes, file) => agent(`Check the port of ${file}. ${RULES}\n${notes}`, { label: `check:${file}`, phase: 'Check', schema: VERDICT }),
)
const faulty = checks.filter(check => check?.verdict !== 'PASS')
const report = await agent(`Report on these faults: ${JSON.stringify(faulty)}`, { label: 'report', phase: 'Report' })
return { report }
