export const meta = { name: 'last-round', description: 'A test script' }
let report
for (let tries = 0; tries < 4 && !report; tries++) report = await agent('Fetch the report.', { label: 'fetch' })
return { status: report ? 'DONE' : 'BLOCKED' }
