import type { Outcome } from '../protocol/goal';
import type { Cause, Origin } from '../protocol/playbook-origin';

export function variableOf(input: string): string {
  return `INPUT_${input.toUpperCase()}`;
}

/** How commands are given a Playbook's inputs. They are never spliced into a command. */
export function inputEnv(origin: Origin | undefined): Record<string, string> {
  const inputs = Object.entries(origin?.inputs ?? {});
  return Object.fromEntries(inputs.map(([name, value]) => [variableOf(name), String(value)]));
}

/** To follow "started by". An object's name comes from outside, so this is untrusted text. */
export function describeCause(cause: Cause): string {
  switch (cause.kind) {
    case 'person':
      return cause.by.email;
    case 'cron':
      return `its schedule, for ${cause.slot}`;
    case 'webhook':
      return `the webhook delivery ${cause.delivery}`;
    case 'after':
      return `the adoption of ${cause.goal} (${cause.playbook})`;
    case 'watch':
      return `the Watch "${cause.watch}", about ${cause.object}`;
  }
}

export function describeOrigin({ playbook, playbookVersion, cause }: Origin): string {
  return `${playbook} v${playbookVersion}, started by ${describeCause(cause)}`;
}

/** What an end does to the failures in a row. A "no" or a cancel says nothing of the Playbook. */
export function streakAfter(outcome: Outcome): 'longer' | 'over' | 'same' {
  if (outcome === 'adopted' || outcome === 'unchanged') return 'over';
  return outcome === 'rejected' || outcome === 'cancelled' ? 'same' : 'longer';
}
