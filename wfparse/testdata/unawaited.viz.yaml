# 4:20: no part of the label is known before the run; steps are matched by phase, prompt and position (unsupported-label)
# 6:1: the number of rounds of this loop is not known before the run (missing-max-rounds)
name: unawaited
description: A test script
entry: fork
loops:
  - id: refine-loop
    nodes: [refine]
    on_rounds_exhausted: partial
nodes:
  - id: fork
    label: fork
    kind: fork
    next:
      - to: warm
      - to: work
  - id: warm
    label: warm
    line: 2
    step_key: warm
    match:
      prompts:
        - Warm the cache.*
    next:
      - to: done
  - id: work
    label: Work. ‹label›
    from_prompt: true
    line: 4
    match:
      prompts:
        - Work.*
    next:
      - to: recover
        when: on error
      - to: refine
  - id: recover
    label: recover
    line: 4
    step_key: recover
    match:
      prompts:
        - Recover.*
    next:
      - to: refine
  - id: refine
    label: refine
    line: 6
    step_key: refine
    match:
      prompts:
        - Refine.*
    next:
      - to: refine
        loop: refine-loop
      - to: partial
      - to: done
  - id: partial
    label: Partial
    line: 7
    terminal: true
    returns:
      keys: [status]
      fields: {status: PARTIAL}
  - id: done
    label: Done
    line: 7
    terminal: true
    returns:
      keys: [status]
      fields: {status: DONE}
