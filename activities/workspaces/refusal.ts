import { type RawPath, textOf } from './raw-path';

/** Why a checkout's files cannot become an Artifact. The agent reads it, so it says what to do. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

export function quoted(path: RawPath): string {
  return JSON.stringify(textOf(path));
}
