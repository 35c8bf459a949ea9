import { relative, resolve } from 'node:path';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { grantOf } from '@countersign/workflows/rules/contract';
import { outsideScope } from '@countersign/workflows/rules/scope';
import type { Bench } from '../../capability';

/** A path that an agent gave, as the sandbox sees it. The clerk follows no link below `root`. */
export interface Place {
  root: string;
  /** From `root`, with no `..`. Empty for `root` itself. */
  path: string;
  /** What stands before `path` when the agent is told of it. */
  prefix: string;
}

export function placeToRead(given: string, { sandbox }: Bench): Place {
  const { checkout, attachments } = sandbox.paths;
  if (given.includes('\0')) throw refusal(given, 'holds a NUL character. Take it out');
  const absolute = resolve(checkout, given);
  const inCheckout = within(checkout, absolute);
  if (inCheckout !== null) {
    if (!/(^|\/)\.git(\/|$)/i.test(inCheckout))
      return { root: checkout, path: inCheckout, prefix: '' };
    throw refusal(given, "is in .git, which is not part of the work. Use the checkout's own files");
  }
  const attached = within(attachments, absolute);
  if (attached !== null) return { root: attachments, path: attached, prefix: `${attachments}/` };
  throw refusal(given, 'is outside the checkout. Give a path from its root, such as src/index.js');
}

export function placeToWrite(given: string, bench: Bench): Place {
  const place = placeToRead(given, bench);
  if (place.prefix)
    throw refusal(given, 'is an attachment, which is read-only. Write in the checkout');
  if (!place.path) throw refusal(given, 'is the checkout itself. Name a file in it');
  const { write } = grantOf(bench.goal);
  if (outsideScope([place.path], write).length === 0) return place;
  throw refusal(
    given,
    `is outside the Goal's write scope (${write?.join(', ')}). Leave it as it is, or say that the task needs it`,
  );
}

function within(root: string, absolute: string): string | null {
  const path = relative(root, absolute);
  return path === '..' || path.startsWith('../') ? null : path;
}

function refusal(given: string, problem: string): CountersignError {
  return new CountersignError('refused', `${JSON.stringify(given)} ${problem}.`);
}
