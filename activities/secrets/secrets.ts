import { readFile } from 'node:fs/promises';
import type { SecretReference } from '@countersign/workflows/protocol/document';
import { CountersignError } from '@countersign/workflows/protocol/errors';

/** Resolves secret references, and remembers the values so that they can be kept out of sight. */
export interface Secrets {
  /** `purpose` completes "… needs": `The provider "openai"`. */
  resolve(reference: SecretReference, purpose: string): Promise<string>;
  /** Treats as secret a value that came by another road, such as the database's password. */
  remember(value: string): void;
  /** Text that is safe to store or log: no secret, and nothing that PostgreSQL refuses. */
  scrub(text: string): string;
  foundIn(bytes: Buffer): boolean;
}

// Local model servers take keys such as "none". Hiding so short a word would garble everything.
const shortestSecret = 8;

export function createSecrets(env: NodeJS.ProcessEnv): Secrets {
  let spellings: string[] = [];

  function remember(value: string): void {
    const all = new Set([...spellings, ...spellingsOf(value)]);
    spellings = [...all].sort((a, b) => b.length - a.length);
  }

  return {
    remember,
    async resolve(reference, purpose) {
      const value = await read(reference, purpose, env);
      remember(value);
      return value;
    },
    scrub: (text) =>
      spellings
        .reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text)
        .replaceAll('\0', '\uFFFD')
        .toWellFormed(),
    foundIn: (bytes) => spellings.some((secret) => bytes.includes(secret)),
  };
}

/** The forms in which a secret is looked for; none if it is too short to tell from other text. */
export function spellingsOf(value: string): string[] {
  if (value.length < shortestSecret) return [];
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    encodeURIComponent(value),
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
  ];
}

async function read(
  reference: SecretReference,
  purpose: string,
  env: NodeJS.ProcessEnv,
): Promise<string> {
  if ('env' in reference) {
    const value = env[reference.env]?.trim();
    if (value) return value;
    throw new CountersignError(
      'refused',
      `${purpose} needs ${reference.env}, which is not set where the service runs. ` +
        'Set it and restart the service (countersign down, then countersign up), ' +
        'or keep the secret in a file and refer to it with { file: PATH }.',
    );
  }
  const value = (await readFile(reference.file, 'utf8').catch(() => '')).trim();
  if (value) return value;
  throw new CountersignError(
    'refused',
    `${purpose} needs the secret in ${reference.file}, which is missing, empty or unreadable. ` +
      'Write the secret there, readable by the user that the service runs as.',
  );
}
