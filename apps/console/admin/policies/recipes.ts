/** What a new policy can start from. With no `body`, it is the usual starter. */
export const recipes: { id: string; title: string; detail: string; body?: string }[] = [
  { id: 'allow', title: 'Let something through', detail: 'Changes to the docs need nobody' },
  {
    id: 'ask',
    title: 'Ask more people',
    detail: 'Two approvers for risky work',
    body: `name: risky-work
rules:
  - name: two approvers for risky work
    gates: [adopt]
    when: goal.risk != "low"
    effect: ask
    approvers: [role:approver] # or group:NAME, or an email
    quorum: 2
    remind: 4h
    expire: 3d
tests:
  - name: work of medium risk
    gate: adopt
    facts: { goal: { risk: medium } }
    expect: ask
    rule: two approvers for risky work
`,
  },
  {
    id: 'deny',
    title: 'Stop something',
    detail: 'No agent changes the pipeline',
    body: `name: protected-paths
rules:
  - name: hands off the pipeline
    gates: [adopt]
    when: change.paths.exists(p, p.startsWith(".github/"))
    effect: deny
    reason: People change the pipeline, and agents do not
tests:
  - name: a change to a workflow
    gate: adopt
    facts: { change: { paths: [.github/workflows/ci.yml] } }
    expect: deny
`,
  },
];
