name: optional-steps
description: A test script
entry: gather
nodes:
  - id: gather
    label: gather
    line: 2
    step_key: gather
    match:
      prompts:
        - Gather.*
    next:
      - to: rank
        when: any ideas & not args.quick
      - to: if-any-notes
  - id: rank
    label: rank
    line: 3
    step_key: rank
    match:
      prompts:
        - Rank the ideas.*
    next:
      - to: if-any-notes
  - id: if-any-notes
    label: any notes?
    kind: branch
    next:
      - to: notes
        when: "no"
      - to: if-args-depth-or-args-tags-has-deep
        when: "yes"
  - id: notes
    label: notes
    line: 4
    step_key: notes
    match:
      prompts:
        - Take notes.*
    next:
      - to: if-args-depth-or-args-tags-has-deep
  - id: if-args-depth-or-args-tags-has-deep
    label: args.depth or args.tags has 'deep'?
    kind: branch
    next:
      - to: dig
        when: "yes"
      - to: if-some-idea-score-8
        when: "no"
  - id: dig
    label: dig
    line: 5
    step_key: dig
    match:
      prompts:
        - Dig.*
    next:
      - to: if-some-idea-score-8
  - id: if-some-idea-score-8
    label: some idea.score ≥ 8?
    kind: branch
    next:
      - to: pitcher
        when: "yes"
      - to: failed
        when: no, notes.join('') matches /urgent/
      - to: finished
        when: "no"
  - id: pitcher
    label: pitcher
    from_prompt: true
    line: 6
    match:
      labels: [Pitch.]
      prompts:
        - Pitch.*
    next:
      - to: finished
  - id: failed
    label: Failed
    line: 7
    terminal: true
    returns:
      keys: [ok]
      fields: {ok: "false"}
  - id: finished
    label: Finished
    line: 8
    terminal: true
    returns:
      value: FINISHED
