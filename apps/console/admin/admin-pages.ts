const parts = [
  'Policies',
  'Budgets',
  'People',
  'Packs',
  'Channels',
  'Audit',
  'Definitions',
  'Settings',
];

export const adminPages = [
  { label: 'Overview', href: '/admin' },
  ...parts.map((label) => ({ label, href: `/admin/${label.toLowerCase()}` })),
];
