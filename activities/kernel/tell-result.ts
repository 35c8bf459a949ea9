import type { JsonObject } from '@countersign/workflows/protocol/capability';
import type { CommitResult } from '@countersign/workflows/protocol/effect';
import { type Diagnostic, kernelLimits } from '@countersign/workflows/protocol/kernel';
import { KernelRefusal } from './refusal';

/** What the agent is shown of a commit. Throws a KernelRefusal if it went wrong. */
export function tellResult(result: CommitResult): JsonObject {
  const room = kernelLimits.pageCharacters / result.steps.length;
  const steps = result.steps.map(({ output, ...step }) => {
    const text = JSON.stringify(output);
    if (text.length <= room) return { ...step, output };
    return { ...step, text: text.slice(0, room), totalCharacters: text.length };
  });
  const shown = { ...result, steps };
  const next = 'End your turn now, with answer. Your next turn is told the result.';
  if (result.status === 'done') return shown;
  if (result.status === 'awaiting_approval') return { code: 'AWAITING_APPROVAL', ...shown, next };
  if (result.status === 'in_progress') return { code: 'IN_PROGRESS', ...shown, next };
  throw new KernelRefusal([failureOf(result)], shown);
}

function failureOf({ commit: id, status, reason, revertible }: CommitResult): Diagnostic {
  const about = { at: 'plan', message: reason ?? `The commit ended as ${status}.` };
  if (status === 'unknown') {
    return { code: 'OUTCOME_UNKNOWN', ...about, mend: 'Do not send it again. End your turn.' };
  }
  if (status === 'rejected' || status === 'expired') {
    const mend = 'Propose a different plan, or answer with cannotProceed.';
    return { code: 'COMMIT_REFUSED', ...about, mend };
  }
  const undo = revertible ? ` To undo them, call revert with {"commit": "${id}"}.` : '';
  return { code: 'STEP_FAILED', ...about, mend: `\`steps\` says which steps happened.${undo}` };
}
