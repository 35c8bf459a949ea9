export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function escapeForPattern(identifier: string): string {
  return identifier.replaceAll('$', '\\$');
}

/** Matches the name as a word of its own. In quotation marks it speaks of a string. */
export function wordPattern(name: string): RegExp {
  return new RegExp(`(?<![\\w$'"/])${escapeForPattern(name)}(?![\\w$"])`, 'g');
}

/** `a, b, c and 4 more`. */
export function some(items: string[]): string {
  const more = items.length > 3 ? ` and ${items.length - 3} more` : '';
  return items.slice(0, 3).join(', ') + more;
}
