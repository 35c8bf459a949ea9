import { CountersignError } from '@countersign/workflows/protocol/errors';
import { type RawPath, textOf } from './raw-path';

/** Why a checkout's files cannot become an Artifact. The agent reads it, so it says what to do. */
export class Refusal extends CountersignError {
  constructor(message: string) {
    super('refused', message);
  }
}

export function quoted(path: RawPath): string {
  return JSON.stringify(textOf(path));
}
