# Replace each 127.0.0.1 address and each secret with your own. See docs/pipelines/examples/nightly-updates.md.
kind: playbook
name: nightly-updates
description: Updates the dependencies, and mends what that breaks
triggers:
  - { cron: "30 2 * * *", timezone: Europe/Berlin }
overlap: replace
goal:
  title: Update the dependencies
  brief: Bring every dependency to its latest version, and change the code to fit.
  constraints: [Keep every update, Change no test]
  domain: dependencies
  agent: updater
  fallback: [mender]
  connections: [stand-in-github]
  workspace:
    git: http://127.0.0.1:7481/acme/app1.git
    setup: npm install --no-audit --no-fund
    network: ["127.0.0.1:7480"] # the package registry
  done:
    checks: [{ name: tests, run: npm test, expect: "pass [1-9]" }]
  budget: { usd: 1, time: 20m }
  adopt:
    - capability: github.pullRequest
      with: { branch: nightly-updates }
---
kind: budget
name: nightly-updates
scope: playbook:nightly-updates
period: month
usd: 10
---
kind: agent
name: updater
example: true
adapter: command
command: [node, ./update.mjs]
---
kind: agent
name: mender
example: true
adapter: model
provider: stand-in
model: scripted
---
kind: provider
name: stand-in
api: openai
url: http://127.0.0.1:7480/v1
key: { file: ../stand-in.secret }
models:
  scripted: { input: 3, output: 15 }
---
kind: connection
name: stand-in-github
github: { url: "http://127.0.0.1:7481/api/v3", token: { file: ../stand-in.secret } }
