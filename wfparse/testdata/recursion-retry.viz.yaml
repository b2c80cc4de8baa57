# 7:10: the number of rounds of this loop is not known before the run (missing-max-rounds)
name: recursion-retry
description: A test script
entry: review
loops:
  - id: review-loop
    nodes: [review, fix]
nodes:
  - id: review
    label: review
    line: 3
    call_line: 9
    step_key: review
    match:
      prompts:
        - Review*
    on_pass: done
    next:
      - to: fix
        "on": fail
      - to: blocked
        when: left = 0
        "on": fail
  - id: fix
    label: fix
    line: 6
    call_line: 9
    step_key: fix
    match:
      prompts:
        - Fix*
    next:
      - to: review
        loop: review-loop
  - id: done
    label: Done
    line: 9
    terminal: true
    returns:
      keys: [status]
      fields: {status: DONE}
  - id: blocked
    label: Blocked
    line: 9
    terminal: true
    returns:
      keys: [status]
      fields: {status: BLOCKED}
