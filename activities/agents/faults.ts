import { limits } from '@countersign/workflows/protocol/limits';
import type { AgentResult } from './adapter';
import { endOf } from './excerpt';

const errorCharacters = 1500;

const missingFile = /MODULE_NOT_FOUND|ModuleNotFoundError|No such file or directory/;
const missingFileHint =
  ' If it lacks a file that you have, list that under `mounts`: a sandbox shows only the script ' +
  'itself. A script with CRLF line ends also fails so.';

export const floodFault: AgentResult['end'] = {
  kind: 'fault',
  message: `The agent flooded its output: it printed more than ${limits.floodBytes / 2 ** 20} MB, and was ended.`,
};

/** `what` completes "The agent …". */
export function fault(what: string, stderr: string): AgentResult['end'] {
  const lastWords = endOf(stderr, errorCharacters);
  const ending = lastWords ? ` Its error output ends:\n${lastWords}` : '';
  const hint = missingFile.test(lastWords) ? missingFileHint : '';
  return { kind: 'fault', message: `The agent ${what}.${hint}${ending}` };
}

export function describeExit(exitCode: number | null): string {
  return exitCode === null ? 'was killed' : `exited with code ${exitCode}`;
}
