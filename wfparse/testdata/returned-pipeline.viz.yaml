name: returned-pipeline
description: A test script
entry: read
nodes:
  - id: read
    label: read:‹file›
    line: 3
    match:
      labels: ['read:*']
      prompts:
        - Read*
    fan_out:
      over: files
      pipeline: true
    next:
      - to: fix
  - id: fix
    label: fix:‹file›
    line: 4
    match:
      labels: ['fix:*']
      prompts:
        - Fix*
    fan_out:
      over: files
      pipeline: true
    next:
      - to: done
  - id: done
    label: Done
    line: 2
    terminal: true
