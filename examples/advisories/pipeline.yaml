# Replace each 127.0.0.1 address and each secret with your own. See docs/pipelines/examples/advisories.md.
kind: watch
name: advisories
description: Security advisories about packages that we run
every: 15m
timezone: Europe/Berlin
sources:
  - name: vendor
    feed: http://127.0.0.1:7480/advisories.atom # each title begins "PACKAGE: "
    maxAge: 30d
  - name: inventory
    file: ./inventory.csv
    lookup: true
    minRecords: 1
where: lookups.inventory.exists(i, i.package == record.data.title.split(":")[0])
score:
  severity:
    weight: 3
    value: >-
      "critical" in record.data.categories ? 1.0 : "high" in record.data.categories ? 0.7 : 0.3
  exposure:
    weight: 1
    value: >-
      lookups.inventory.exists(i, i.package == record.data.title.split(":")[0] && i.public) ? 1.0 : 0.2
levels: { notice: 0.5, urgent: 0.9 }
always:
  - { when: '"exploited" in record.data.categories', level: urgent }
attention: { perDay: 5, cooldown: 6h, reserve: 0.2 }
act:
  notice: { notify: stand-in-ops }
  urgent:
    notify: stand-in-ops
    playbook: patch-package
    with:
      package: ${{ record.data.title.split(":")[0] }}
---
kind: playbook
name: patch-package
inputs: { package: string }
overlap: queue
goal:
  title: Patch ${{ inputs.package }}
  domain: dependencies
  agent: patcher
  connections: [stand-in-github]
  workspace:
    git: http://127.0.0.1:7481/acme/app1.git
    setup: npm install --no-audit --no-fund
    network: ["127.0.0.1:7480"] # the package registry
  done:
    checks: [{ name: tests, run: npm test, expect: "pass [1-9]" }]
  adopt:
    - capability: github.pullRequest
---
kind: agent
name: patcher
example: true
adapter: command
command: [sh, -c, 'npm update --save --no-audit --no-fund -- "$INPUT_PACKAGE"']
---
kind: channel
name: stand-in-ops
webhook: { url: "http://127.0.0.1:7480/hook", secret: { file: ../stand-in.secret } }
events: [playbook.paused] # besides the reports of a Watch that names it
---
kind: connection
name: stand-in-github
github: { url: "http://127.0.0.1:7481/api/v3", token: { file: ../stand-in.secret } }
