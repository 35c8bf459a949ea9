const languages = ['en', 'de', 'fr', 'es', 'it', 'nl', 'pt'];

let months: Map<string, number> | undefined;

/** From 1 to 12, for a month's name or its short form. */
export function monthNamed(word: string): number | undefined {
  months ??= allMonths();
  return months.get(word.toLowerCase());
}

function allMonths(): Map<string, number> {
  const names = new Map([
    ['sept', 9],
    ['mrz', 3],
  ]);
  for (const language of languages) {
    for (const month of ['long', 'short'] as const) {
      const format = new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' });
      for (let at = 0; at < 12; at++) {
        names.set(
          format
            .format(Date.UTC(2026, at, 1))
            .toLowerCase()
            .replace('.', ''),
          at + 1,
        );
      }
    }
  }
  return names;
}
