name: recursion
description: A test script
entry: explore
loops:
  - id: each-parts
    nodes: [explore]
    over: parts
nodes:
  - id: explore
    label: explore
    line: 4
    call_line: 6
    step_key: explore
    match:
      prompts:
        - Explore*
    next:
      - to: explore
        loop: each-parts
      - to: done
  - id: done
    label: Done
    terminal: true
