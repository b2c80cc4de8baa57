name: pipeline
description: A test script
entry: read
groups:
  - id: read
    label: Read
  - id: test
    label: Test
nodes:
  - id: read
    label: read:‹area›
    group: read
    line: 3
    call_line: 6
    match:
      labels: ['read:*']
      phases: [Read]
      prompts:
        - Read the area api and list its claims.*
        - Read the area ui and list its claims.*
        - Read the area 文書 and list its claims.*
    fan_out:
      over: AREAS
      count: 3
      pipeline: true
    next:
      - to: test
  - id: test
    label: test:‹area›
    group: test
    line: 3
    call_line: 7
    match:
      labels: ['test:*']
      phases: [Test]
      prompts:
        - Test the claim*
    fan_out:
      over: claims
      pipeline: true
    next:
      - to: no-claims
        when: no found
      - to: vote-on-the
  - id: vote-on-the
    label: Vote on the claims, as juror ‹i›, and give…
    from_prompt: true
    line: 10
    match:
      labels: ['Vote on the claims, as juror*']
      prompts:
        - Vote on the claims, as juror*
    fan_out:
      count: 3
    next:
      - to: complete
        when: all of found
      - to: partial
        when: not all of found
  - id: no-claims
    label: No claims
    line: 9
    terminal: true
    returns:
      keys: [summary]
      fields: {summary: No claims.}
  - id: complete
    label: Complete
    line: 12
    terminal: true
    returns:
      keys: [status, found]
      fields: {status: COMPLETE}
  - id: partial
    label: Partial
    line: 12
    terminal: true
    returns:
      keys: [status, found]
      fields: {status: PARTIAL}
