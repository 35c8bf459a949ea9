import type { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Diagnostic, DiagnosticCode } from '@countersign/workflows/protocol/kernel';

/** How a tool says no. `beside` is what the agent is told with the diagnostics. */
export class KernelRefusal extends CountersignError {
  constructor(
    readonly diagnostics: Diagnostic[],
    readonly beside: JsonObject = {},
  ) {
    super('invalid', diagnostics.map(({ message, mend }) => `${message} ${mend}`).join(' '));
  }
}

export function refusal(
  code: DiagnosticCode,
  at: string,
  message: string,
  mend: string,
): KernelRefusal {
  return new KernelRefusal([{ code, at, message, mend }]);
}

/** Turns what a capability threw into a refusal. Any other error is a fault of ours, and stays one. */
export function blame(error: unknown, code: DiagnosticCode, at: string, mend: string): unknown {
  if (error instanceof KernelRefusal || !(error instanceof CountersignError)) return error;
  return error.code === 'unavailable'
    ? refusal('UNAVAILABLE', at, error.message, 'Try again later, or answer with cannotProceed.')
    : refusal(code, at, error.message, mend);
}
