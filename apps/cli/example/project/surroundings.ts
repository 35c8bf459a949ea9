function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The manifest, the docs and the stored data. */
export const surroundingFiles: Record<string, string> = {
  'package.json': json({
    name: 'roster',
    version: '1.2.0',
    private: true,
    type: 'module',
    exports: './src/index.js',
    scripts: { start: 'node src/http/server.js', test: 'node --test' },
  }),
  '.gitignore': 'node_modules/\n*.log\n',
  'README.md': `# Roster

People, teams and seats for a small product. Countersign generated this repository for its example.

A change that is refused throws \`UserManagerError\`, which the package exports.

It has no dependencies. Run the tests with \`node --test\`.
`,
  'CHANGELOG.md': `# Changes

- 1.2.0: Guests take no seat.
- 1.1.0: Import people from a spreadsheet.
- 1.0.0: People, sessions and teams.
`,
  'docs/billing.md': `# Billing

A team pays for each active member. Guests and suspended people are free.
The prices are in \`data/plans.json\`.
`,
  'docs/sessions.md': `# Sessions

Sessions are kept in \`data/sessions.json\` and outlive a release. Each records its issuer, and one
from another issuer is refused.
`,
  'data/client-errors.json': json(['NotFound', 'UserManagerError']),
  'data/plans.json': json([
    { name: 'starter', centsPerSeat: 450 },
    { name: 'business', centsPerSeat: 1200 },
  ]),
  'data/sessions.json': json([
    { id: 1, token: 'stored-session', userId: 1, issuer: 'UserManager' },
  ]),
  'data/users.json': json([
    { id: 1, name: 'Ada', email: 'ada@example.com', role: 'owner' },
    { id: 2, name: 'Grace', email: 'grace@example.com', role: 'member', managerId: 1 },
    { id: 3, name: 'Linus', email: 'linus@example.com', role: 'member', suspended: true },
  ]),
};
