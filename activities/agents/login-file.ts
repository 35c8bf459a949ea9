import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Login, LoginFile } from './profiles/profile';

const largestFileBytes = 256 * 1024;
const secretField = /token|secret|key|^access$|^refresh$/i;

export function lendableLogin(
  login: Login,
  homeDir: string,
  model: string | null,
): ReturnType<Login['lend']> {
  const file = readLoginFile(join(homeDir, login.file));
  return file && login.lend(file, model);
}

/** `null` if it is missing or is no JSON object. The reason is dropped: it could quote a secret. */
export function readLoginFile(path: string): LoginFile | null {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > largestFileBytes) return null;
    // Copilot starts its file with comments.
    const json = readFileSync(path, 'utf8').replace(/^\/\/.*$/gm, '');
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json));
  } catch {
    return null;
  }
}

/** Every text at or under a field that is named like a secret, a few levels deep. */
export function secretsIn(value: unknown, isSecret = false, levels = 6): string[] {
  if (typeof value === 'string') return isSecret && value ? [value] : [];
  if (typeof value !== 'object' || value === null || levels === 0) return [];
  return Object.entries(value)
    .filter(([field]) => field !== 'token_type')
    .flatMap(([field, inner]) => secretsIn(inner, isSecret || secretField.test(field), levels - 1));
}
