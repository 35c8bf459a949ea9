# Replace each 127.0.0.1 address with your own. See docs/pipelines/examples/weekly-report.md.
kind: playbook
name: weekly-report
description: Reports the week's incidents, with a source for each
inputs:
  days: { type: integer, default: 7, description: How far back to look }
triggers:
  - { cron: "0 8 * * mon", timezone: Europe/Berlin }
overlap: skip
goal:
  title: Incidents of the last ${{ inputs.days }} days
  brief: >-
    Read http://127.0.0.1:7480/status/incidents, and write report.md: one line for each incident of
    the last ${{ inputs.days }} days, with a link to its source. Cite what you read.
  domain: reports
  agent: reporter
  reviewer: fact-checker
  capabilities: [http.get]
  connections: [stand-in-mail]
  workspace:
    network: ["127.0.0.1:7480"]
  done:
    checks: [{ name: there is a report, run: test -s report.md }]
  adopt:
    - capability: email.send
      with: { to: [everyone@example.com], file: report.md }
---
kind: policy
name: weekly-report
rules:
  - name: two editors sign the weekly report
    gates: [adopt]
    when: goal.playbook == "weekly-report"
    effect: ask
    approvers: [group:editors]
    quorum: 2
    expire: 3d
---
kind: agent
name: reporter
example: true
adapter: command
command: [node, ./agent.mjs]
---
kind: agent
name: fact-checker
example: true
adapter: command
command: [node, ./agent.mjs]
phases: [review]
---
kind: connection
name: stand-in-mail
smtp: { host: 127.0.0.1, port: 7425, from: Status <status@example.com> }
