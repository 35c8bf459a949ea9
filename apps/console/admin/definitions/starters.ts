import type { DefinitionKind } from '@countersign/workflows/protocol/definitions';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';

const bodies: Record<DefinitionKind, string> = {
  agent: `name: formatter
adapter: command
command: [npx, prettier, --write, .]
`,
  provider: `name: anthropic
api: anthropic
key: { env: ANTHROPIC_API_KEY }
`,
  policy: `name: new-policy
rules:
  - name: docs go straight in
    gates: [adopt]
    when: change.paths.all(p, p.startsWith("docs/"))
    effect: allow
tests:
  - name: a change to the docs
    gate: adopt
    facts: { change: { paths: [docs/guide.md] } }
    expect: allow
  - name: a change to the code
    gate: adopt
    facts: { change: { paths: [src/main.ts] } }
    expect: ask
`,
  settings: `timezone: UTC
`,
  budget: `name: monthly
scope: project:PROJECT
period: month
usd: 500
`,
  connection: `name: mail
smtp:
  host: smtp.example.com
  from: countersign@example.com
`,
  channel: `name: ops
webhook:
  url: https://hooks.example.com/ops
  secret: { env: OPS_SECRET }
`,
  pack: `name: tracker
mcp:
  url: https://tracker.example.com/mcp
  token: { env: TRACKER_TOKEN }
readOnly: []
`,
  playbook: `name: fix-issue
inputs: { number: integer, text: string }
overlap: queue
goal:
  title: Fix issue \${{ inputs.number }}
  brief: \${{ inputs.text }}
  workspace: { git: https://github.com/example/shop.git }
  done:
    checks: [{ run: npm test }]
`,
  watch: `name: advisories
every: 15m
sources:
  - name: vendor
    http: { url: https://vendor.example.com/advisories, items: body.items }
    record: { object: row.id, time: row.published }
score:
  severity: { weight: 1, value: record.data.cvss / 10.0 }
levels: { notice: 0.5, urgent: 0.9 }
# A level with no entry here is only recorded.
# act:
#   urgent: { notify: ops }
`,
};

/** What the editor holds for a new definition. */
export function starterOf(kind: DefinitionKind, project: string, body = bodies[kind]): string {
  const place = project === DEFAULT_PROJECT ? '' : `project: ${project}\n`;
  return `kind: ${kind}\n${place}${body.replace('PROJECT', project)}`;
}
