import type { Descriptor, Requirement, Situation } from '../protocol/capability';

const needs: Record<Requirement, string> = {
  repository: 'It needs a Goal with a repository.',
  artifact: "It needs a verified Artifact, so it runs only as a Goal's adoption.",
  'connection:github': 'It needs a GitHub connection, under `connections` in the Goal.',
  'connection:smtp': 'It needs an SMTP connection, under `connections` in the Goal.',
  hosts:
    'It needs a host under `workspace.network`, or an HTTP connection under `connections`, in the Goal.',
};

/** `*` stands for any text. */
export function matchesPattern(pattern: string, id: string): boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return pattern === id;
  if (!id.startsWith(head)) return false;
  let position = head.length;
  for (const part of rest) {
    const found = id.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return id.length - tail.length >= position && id.endsWith(tail);
}

export function isGranted(id: string, { granted }: Pick<Situation, 'granted'>): boolean {
  return granted.some((pattern) => matchesPattern(pattern, id));
}

export function isLeftToWriter(
  { readOnly, inCheckout }: Descriptor,
  situation: Situation,
): boolean {
  return situation.readsOnly === true && !readOnly && !inCheckout;
}

/** Why the capability cannot run now; `null` if it can. */
export function unmetCondition(descriptor: Descriptor, situation: Situation): string | null {
  const { id, requires } = descriptor;
  if (!isGranted(id, situation)) return "It is not among the Goal's `capabilities`.";
  if (isLeftToWriter(descriptor, situation)) return 'Only the writer may commit a plan with it.';
  if (situation.suspended.includes(id)) {
    return 'It has changed since its pack was applied, and is suspended until an admin accepts that.';
  }
  const missing = requires.find((requirement) => !situation.met.includes(requirement));
  return missing ? needs[missing] : null;
}
