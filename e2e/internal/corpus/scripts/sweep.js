export const meta = {
  name: 'sweep',
  description: 'Check every file, and report',
  phases: [{ title: 'List' }, { title: 'Check', detail: 'one agent a file' }, { title: 'Report' }],
}
const VERDICT = { type: 'object', required: ['verdict'], properties: { verdict: { type: 'string' }, findings: { type: 'array' } } }

phase('List')
const listing = await agent('List the source files, one a line.', { label: 'list' })
if (!listing) return { status: 'BLOCKED' }

phase('Check')
const checks = await parallel(listing.split('\n').map(file => () => agent(`Check ${file}.`, { label: `check:${file}`, schema: VERDICT })))

phase('Report')
const faulty = checks.filter(check => check?.verdict !== 'PASS')
const report = await agent(`Report on these faults: ${JSON.stringify(faulty)}`, { label: 'report' })
return { report }
