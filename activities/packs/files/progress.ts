import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { plural } from '@countersign/workflows/rules/wording';
import type { ReadBack } from '../capability';
import { type Finding, pathsIn } from './survey';

/** The read-back of a step that changes files one by one. */
export function progressOf(
  findings: Finding[],
  landed: { detail: string; output: JsonObject },
): ReadBack {
  const done = pathsIn(findings, 'done').length;
  if (done === findings.length) return { state: 'landed', ...landed };
  if (done === 0) return { state: 'absent' };
  return { state: 'incomplete', detail: `${done} of ${plural(findings.length, 'file')} changed.` };
}
