# 5:7: the child workflow is drawn as one node: its script was not found, or cannot be drawn (unresolved-workflow)
name: parent
description: A test script
entry: prepare
max_rounds: 3
on_rounds_exhausted: announce
groups:
  - id: before
    label: Before
  - id: retry
    label: ▸ retry
    detail: A test script
    parent: before
    workflow: retry
  - id: draft
    label: Draft
    detail: until it is approved
    parent: retry
  - id: publish
    label: Publish
    parent: retry
  - id: announce
    label: ▸ announce
    parent: before
    workflow: announce
loops:
  - id: write-loop
    nodes: [write, lint, edit]
    max_rounds: 3
    on_rounds_exhausted: announce
nodes:
  - id: prepare
    label: prepare
    group: before
    line: 3
    step_key: prepare
    match:
      phases: [Before]
      prompts:
        - Prepare.*
    next:
      - to: write
  - id: write
    label: write
    group: draft
    line: 4
    match:
      labels: ['faq/write:r*']
      phases: [▸ retry, ▸ retry *]
      prompts:
        - Write faq.*
    next:
      - to: lint
  - id: lint
    label: lint
    group: draft
    line: 4
    match:
      labels: ['faq/lint:r*']
      phases: [▸ retry, ▸ retry *]
      prompts:
        - Lint faq.*
    on_pass: edit
    on_fail: write
    next:
      - to: announce
        exhausted: true
  - id: edit
    label: edit
    group: draft
    line: 4
    match:
      labels: ['faq/edit:r*']
      phases: [▸ retry, ▸ retry *]
      prompts:
        - Edit faq.*
    on_pass: publish
    on_fail: write
    next:
      - to: announce
        exhausted: true
  - id: publish
    label: publish
    group: publish
    line: 4
    step_key: publish
    match:
      phases: [▸ retry, ▸ retry *]
      prompts:
        - Publish it.*
    next:
      - to: announce
  - id: announce
    label: announce
    kind: workflow
    group: announce
    line: 5
    match:
      phases: [▸ *]
    next:
      - to: done
  - id: done
    label: Done
    terminal: true
