import { setTimeout as sleep } from 'node:timers/promises';
import { confirm, select, text } from '@clack/prompts';
import type { GateKind, GateOption, Verb } from '@countersign/workflows/protocol/gate';
import { limits } from '@countersign/workflows/protocol/limits';
import type { GateView } from '@countersign/workflows/protocol/views';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { connect } from '../api/client';
import { ballotsOf } from '../render/ballots';
import { colorsFor } from '../render/colors';
import { renderDiff, startOfDiff } from '../render/diff';
import { page } from '../render/pager';
import type { GateWithDiff } from './read-gate';
import { readTrial, trialsAt } from './read-trial';

export interface Ballot {
  verb: Verb;
  choice?: string;
  comment: string;
}

const output = process.stderr;

/** Whether a person can be shown a gate and asked. Both happen on standard error. */
export function hasTerminal(): boolean {
  return process.stdin.isTTY && output.isTTY;
}

/** `null` if the person backed out, closed the input, or `outer` aborted. */
async function ask<Answer extends string | boolean>(
  prompt: (signal: AbortSignal) => Promise<Answer | symbol>,
  outer?: AbortSignal,
): Promise<Answer | null> {
  if (outer?.aborted) return null;
  const ending = new AbortController();
  const end = (): void => ending.abort();
  // After Ctrl-D the prompt would wait for ever on an input that is closed.
  const onKey = (sequence: unknown): void => {
    if (sequence === '\u0004') end();
  };
  outer?.addEventListener('abort', end);
  process.stdin.on('keypress', onKey).on('end', end);
  try {
    const answer = await prompt(ending.signal);
    return typeof answer === 'symbol' ? null : answer;
  } finally {
    outer?.removeEventListener('abort', end);
    process.stdin.off('keypress', onKey).off('end', end);
  }
}

export async function askToConfirm(label: string): Promise<boolean> {
  const message = `${visibleLine(label)}?`;
  return (
    (await ask((signal) => confirm({ message, initialValue: false, output, signal }))) === true
  );
}

export async function askForOption(offered: GateOption[]): Promise<string | null> {
  const options = [
    ...offered.map(({ id, label }) => ({ value: id, label: visibleLine(label) })),
    { value: '', label: 'Decide later' },
  ];
  const message = 'Which do you approve?';
  return (
    (await ask<string>((signal) =>
      select({ message, options, initialValue: '', output, signal }),
    )) || null
  );
}

const commentQuestions: Record<Verb, string> = {
  approve: 'Why?',
  reject: 'Why?',
  revise: 'What should the agent change?',
  answer: 'Your answer',
};

const selectQuestions: Partial<Record<Verb, string>> = {
  approve: 'Why this one?',
  reject: 'Why none of them?',
  revise: 'What should the next Proposals do differently?',
};

/** Asks if the vote needs a comment. A selection is always asked for its reason, which is kept. */
export async function askForComment(
  kind: GateKind,
  { verb, needsComment }: GateView['choices'][number],
  outer?: AbortSignal,
): Promise<string | null> {
  if (!needsComment && kind !== 'select') return '';
  const question = (kind === 'select' && selectQuestions[verb]) || commentQuestions[verb];
  const message = needsComment ? question : `${question} (Enter gives no reason, Esc goes back)`;
  const validate = (comment = ''): string | undefined => {
    if (needsComment && comment.trim() === '') return 'Write something, or press Esc to go back';
    if (comment.length <= limits.commentCharacters) return undefined;
    return `Keep it to ${limits.commentCharacters} characters`;
  };
  return ask<string>(
    (signal) => text({ message, validate, defaultValue: '', output, signal }),
    outer,
  );
}

/** The person's vote, or `null` if they leave it for later. */
export async function askForBallot(
  { gate, diff }: GateWithDiff,
  outer: AbortSignal,
): Promise<Ballot | null> {
  const isCut = diff !== null && startOfDiff(diff).linesLeft > 0;
  const ballots = ballotsOf(gate);
  const trials = trialsAt(gate);
  const options = [
    ...ballots.map(({ label }, index) => ({ value: String(index), label: visibleLine(label) })),
    ...(isCut ? [{ value: 'diff', label: 'Read the whole diff' }] : []),
    ...trials.map((id) => ({ value: `trial ${id}`, label: `Read the diff of ${visibleLine(id)}` })),
    { value: 'later', label: 'Decide later' },
  ];
  await dropTypeahead();
  while (!outer.aborted) {
    // It starts on the one choice that signs nothing, so that a stray Enter is harmless.
    const picked = await ask<string>(
      (signal) =>
        select({ message: 'Your decision', options, initialValue: 'later', output, signal }),
      outer,
    );
    const trial = trials.find((id) => picked === `trial ${id}`);
    if (trial || picked === 'diff') {
      const shown = trial ? (await readTrial(await connect(), gate, trial)).diff : diff;
      await page(renderDiff(shown ?? '', colorsFor(output)), output);
      continue;
    }
    const ballot = ballots.find((_, index) => String(index) === picked);
    if (!ballot) break;
    const { verb, choice } = ballot;
    const comment = await askForComment(gate.kind, ballot, outer);
    if (comment !== null) return { verb, choice, comment };
  }
  return null;
}

/** Keys pressed while the agent worked were not meant for a gate that nobody had seen. */
async function dropTypeahead(): Promise<void> {
  process.stdin.setRawMode(true).resume();
  await sleep(50);
  process.stdin.pause().setRawMode(false);
}
