name: last-round
description: A test script
entry: fetch
max_rounds: 4
on_rounds_exhausted: blocked
loops:
  - id: fetch-loop
    nodes: [fetch]
    max_rounds: 4
    on_rounds_exhausted: blocked
nodes:
  - id: fetch
    label: fetch
    line: 3
    step_key: fetch
    match:
      prompts:
        - Fetch the report.*
    next:
      - to: fetch
        when: no result
        loop: fetch-loop
      - to: done
      - to: blocked
        when: out of rounds & no result
        exhausted: true
  - id: done
    label: Done
    line: 4
    terminal: true
    returns:
      keys: [status]
      fields: {status: DONE}
  - id: blocked
    label: Blocked
    line: 4
    terminal: true
    returns:
      keys: [status]
      fields: {status: BLOCKED}
