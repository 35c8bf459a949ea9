import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { AgentResult } from '../adapter';
import { fenced } from './markdown';

type End = AgentResult['end'];

/** An agent has one more try at a malformed answer in all, in its conversation or in a new one. */
export interface SecondChance {
  /** What to tell it next, or `null` if the turn ends so. */
  offer(end: End): string | null;
  /** The end, marked if it came after the second chance. */
  settle(end: End): End;
}

export function createSecondChance({ badAnswer }: Capsule): SecondChance {
  let used = badAnswer !== undefined;
  return {
    offer(end) {
      if (end.kind !== 'malformed' || used) return null;
      used = true;
      return `${end.message}\n\nYour work stands. Give only the answer now: this is your last try.`;
    },
    settle: (end) => (end.kind === 'malformed' && used ? { ...end, askedAgain: true } : end),
  };
}

export function badAnswerNote({ badAnswer }: Capsule): string {
  if (badAnswer === undefined) return '';
  return `This is your last try. Your first was discarded, files too, because:\n${fenced(badAnswer)}`;
}
