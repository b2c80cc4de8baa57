export const meta = { name: 'returned-pipeline', description: 'A test script' }
return await pipeline(args.files,
  file => agent(`Read ${file}.`, { label: `read:${file}` }),
  (notes, file) => agent(`Fix ${file}: ${notes}`, { label: `fix:${file}` }))
