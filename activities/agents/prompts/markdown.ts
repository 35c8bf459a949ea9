export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function section(title: string, body: string): string {
  return body && `## ${title}\n\n${body}`;
}

export function list(items: string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

/** The fence is longer than any in the text, so that the text cannot close it. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text}\n${fence}`;
}
