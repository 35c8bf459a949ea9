const LONGEST_STEM = 40;

/** A name from a title. Applying one that is taken would replace that Playbook. */
export function freeName(title: string, taken: string[]): string {
  const words = title.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const stem =
    words
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^[^a-z]+/, '')
      .slice(0, LONGEST_STEM)
      .replace(/-$/, '') || 'playbook';
  let name = stem;
  for (let count = 2; taken.includes(name); count += 1) name = `${stem}-${count}`;
  return name;
}
