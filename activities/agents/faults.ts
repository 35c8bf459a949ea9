import { limits } from '@countersign/workflows/protocol/limits';
import type { AgentResult } from './adapter';
import { endOf } from './excerpt';

const errorCharacters = 1500;

export const floodFault: AgentResult['end'] = {
  kind: 'fault',
  message: `The agent flooded its output: it printed more than ${limits.floodBytes / 2 ** 20} MB, and was ended.`,
};

/** `what` completes "The agent …". */
export function fault(what: string, stderr: string): AgentResult['end'] {
  const lastWords = endOf(stderr, errorCharacters);
  const ending = lastWords ? ` Its error output ends:\n${lastWords}` : '';
  return { kind: 'fault', message: `The agent ${what}.${ending}` };
}

export function describeExit(exitCode: number | null): string {
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
