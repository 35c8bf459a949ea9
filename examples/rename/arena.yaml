# The arena that `npm start` opens. Its agents are programs, not models. To hold it again:
#   countersign run examples/rename/arena.yaml

kind: agent
name: text-replacer
description: A program, not a model. It renames by replacing text, wherever it stands.
adapter: command
command: [node, ../../dist/examples/rename/text-replacer.mjs]
phases: [propose, challenge, bid, execute] # without this, a command only executes
example: true
---
kind: agent
name: syntax-renamer
description: >-
  A program, not a model. It parses JavaScript and TypeScript, and renames one declaration
  by following imports and scopes.
adapter: command
command: [node, ../../dist/examples/rename/syntax-renamer.mjs]
phases: [propose, challenge, bid, execute]
example: true
---
kind: agent
name: alias-keeper
description: >-
  A program, not a model. It renames as the syntax renamer does, and goes on exporting the
  old name as a deprecated alias.
adapter: command
command: [node, ../../dist/examples/rename/alias-keeper.mjs]
phases: [propose, challenge, bid, execute]
example: true
---
kind: goal
title: Rename UserManagerError to AccountError
brief: >-
  This is the example arena. Its three agents are small programs, not models, so it needs
  no key and costs nothing. Each proposes without seeing the others, makes its change, and
  objects to what it finds in theirs. You choose.
constraints:
  - Released clients match on the string 'UserManagerError', which must stay
domain: refactoring
arena:
  agents: [text-replacer, syntax-renamer, alias-keeper]
  trial: true # each makes its change, and the checks run on each
repairs: 0 # a program would do the same thing again
workspace:
  git: ~/.countersign/example # `npm start` generates it in the data folder
done:
  checks:
    - { name: tests, run: node --test, expect: "pass [1-9]" }
    - { name: exports AccountError, run: node scripts/list-exports.js, expect: '\bAccountError\b' }
