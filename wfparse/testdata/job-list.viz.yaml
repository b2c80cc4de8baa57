name: job-list
description: A test script
entry: fork
nodes:
  - id: fork
    label: fork
    kind: fork
    next:
      - to: style
      - to: security
        when: args.security
      - to: area
      - to: slow
        when: args.slow
      - to: left
      - to: right
  - id: style
    label: style
    line: 2
    step_key: style
    match:
      prompts:
        - Check style.*
    next:
      - to: join
  - id: security
    label: security
    line: 3
    step_key: security
    match:
      prompts:
        - Check for leaks.*
    next:
      - to: join
  - id: area
    label: area:‹area›
    line: 4
    match:
      labels: ['area:*']
      prompts:
        - Check*
    fan_out:
      over: areas
    next:
      - to: join
  - id: slow
    label: slow
    line: 5
    step_key: slow
    match:
      prompts:
        - Run the slow tests.*
    next:
      - to: join
  - id: left
    label: Left
    from_prompt: true
    line: 5
    match:
      labels: [Left.]
      prompts:
        - Left.*
    next:
      - to: join
  - id: right
    label: Right
    from_prompt: true
    line: 5
    match:
      labels: [Right.]
      prompts:
        - Right.*
    next:
      - to: join
  - id: join
    label: join
    kind: join
    next:
      - to: done
  - id: done
    label: Done
    terminal: true
