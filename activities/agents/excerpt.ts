// Both cut between words, because half a secret would get past the scrubber.

export function startOf(text: string, characters: number): string {
  const trimmed = text.trim();
  if (trimmed.length <= characters) return trimmed;
  return `${trimmed.slice(0, characters).replace(/\S*$/, '')}…`;
}

export function endOf(text: string, characters: number): string {
  const trimmed = text.trim();
  if (trimmed.length <= characters) return trimmed;
  return `…${trimmed.slice(-characters).replace(/^\S*/, '')}`;
}
