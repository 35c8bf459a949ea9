// Made-up advisories and incidents, dated back from now.

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

const advisories = [
  ['ADV-101', 'greeting: crash on a name that is not text', ['critical']],
  ['ADV-102', 'padding: slow on long input', ['high']],
  ['ADV-103', 'padding: wrong width for tabs', ['low']],
  ['ADV-104', 'unzipper: writes outside its folder', ['critical', 'exploited']],
];

const incidents = [
  { title: 'Checkout was slow', days: 2, minutes: 14 },
  { title: 'Search was down', days: 5, minutes: 41 },
  { title: 'Mail was delayed', days: 19, minutes: 90 },
];

export function newsPages(origin: string) {
  const entries = advisories.map(
    ([id, title, categories], index) =>
      `<entry><id>${id}</id><title>${title}</title><updated>${daysAgo(index + 1)}</updated>` +
      `${categories.map((term) => `<category term="${term}"/>`).join('')}</entry>`,
  );
  return {
    '/advisories.atom': `<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>${origin}/advisories.atom</id><title>Advisories</title><updated>${daysAgo(1)}</updated>
${entries.join('\n')}
</feed>
`,
    '/status/incidents': JSON.stringify(
      incidents.map(({ days, ...rest }, index) => ({
        ...rest,
        began: daysAgo(days),
        url: `https://status.example.com/incidents/${index + 1}`,
      })),
    ),
  };
}
