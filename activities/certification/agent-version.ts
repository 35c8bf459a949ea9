import { readFile, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import type { Agent, Provider } from '@countersign/workflows/protocol/definitions';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { digestOf, digestOfBytes } from '../ledger/digest';

// Above this it is an interpreter or a packed program, and too slow to read for every page.
const mostScriptBytes = 4 * 1024 * 1024;

/** Names all of a definition that bears on what the agent does, its model included. */
export function versionOfAgent(agent: Agent): string {
  const unnamed = {
    name: undefined,
    project: undefined,
    description: undefined,
    example: undefined,
  };
  return digestOf({ ...agent, ...unnamed }).slice(-12);
}

/** The same model name at another address is another model. A new key or price is not. */
export function versionOfProvider(provider: Provider | null): Digest | null {
  return provider && digestOf({ api: provider.api, url: provider.url ?? null });
}

/** The program, if it is given by its path, and its script: those that this machine can read. */
export async function scriptsOf({ command = [] }: Agent): Promise<Record<string, Digest>> {
  const [program = '', ...rest] = command;
  const scripts: Record<string, Digest> = {};
  // A later argument may be a file that the agent writes.
  for (const path of [program, rest.find((word) => !word.startsWith('-')) ?? '']) {
    const digest = isAbsolute(path) ? await digestOfScript(path).catch(() => null) : null;
    if (digest) scripts[path] = digest;
  }
  return scripts;
}

async function digestOfScript(path: string): Promise<Digest | null> {
  const facts = await stat(path);
  return facts.isFile() && facts.size <= mostScriptBytes
    ? digestOfBytes(await readFile(path))
    : null;
}
