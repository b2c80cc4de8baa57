name: recursion-fan-out
description: A test script
entry: read
loops:
  - id: each-topics
    nodes: [read, merge]
    over: topics
nodes:
  - id: read
    label: read:‹topic›
    line: 4
    call_line: 9
    match:
      labels: ['read:*']
      prompts:
        - Read up on*
    fan_out:
      over: topics
      pipeline: true
    next:
      - to: read
        loop: each-topics
      - to: merge
      - to: report
        when: depth ≥ 2
  - id: merge
    label: merge:‹topic›
    line: 7
    call_line: 9
    match:
      labels: ['merge:*']
      prompts:
        - Merge*
    fan_out:
      over: topics
      pipeline: true
    next:
      - to: merge
        loop: each-topics
      - to: report
  - id: report
    label: report
    line: 10
    step_key: report
    match:
      prompts:
        - Write the report.*
    next:
      - to: done
  - id: done
    label: Done
    terminal: true
