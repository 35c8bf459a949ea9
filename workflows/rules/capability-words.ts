import type { Descriptor, Requirement } from '../protocol/capability';

const retries: Record<Descriptor['retry'], string> = {
  keyed: 'After a crash it is sent again under the same key, so the far side does it only once.',
  conditional: 'After a crash it is sent again only if it has not taken effect.',
  never:
    'It is never sent twice unasked. If a crash leaves its outcome in doubt, a person decides.',
};

const requirements: Record<Requirement, string> = {
  repository: 'A Goal with a repository.',
  artifact: "A verified Artifact, so it runs only as a Goal's adoption.",
  'connection:github': "A GitHub connection, among the Goal's connections.",
  'connection:smtp': "An SMTP connection, among the Goal's connections.",
  hosts: 'A host that the Goal may reach, or an HTTP connection.',
};

/** What its enforced flags mean, a sentence each. */
export function guaranteesOf(descriptor: Descriptor): string[] {
  const { readOnly, inCheckout, destructive, external, reversible, retry, macro } = descriptor;
  if (inCheckout) return ["It touches only the turn's own checkout, so it needs no approval."];
  const reach = external
    ? "It reaches beyond this installation's machine."
    : "It stays on this installation's machine.";
  if (readOnly) return ['It only reads, so once granted it needs no approval.', reach];
  return [
    'It writes, so a person or a policy must sign for each use.',
    destructive
      ? 'It may overwrite or delete what is there.'
      : 'It destroys nothing that is there.',
    reach,
    reversible ? 'A revert can take it back.' : 'It cannot be taken back.',
    macro ? 'Each of its steps is checked and sent as if it stood alone.' : retries[retry],
  ];
}

/** What must hold before it can run. */
export function conditionsOf({ requires, preconditions }: Descriptor): string[] {
  return [...requires.map((requirement) => requirements[requirement]), ...preconditions];
}
