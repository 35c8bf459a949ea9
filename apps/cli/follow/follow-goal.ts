import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { visibleLine, visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { connect, unwrap } from '../api/client';
import { exitCodes, note, print, wantsJson } from '../output';
import { renderApprovals } from '../render/approvals';
import { renderVoteCommands } from '../render/ballots';
import { colorsFor } from '../render/colors';
import { renderGate } from '../render/gate';
import { isGood, lastEnding, renderStanding } from '../render/goal';
import { paragraphs } from '../render/layout';
import { askForBallot, hasTerminal } from './prompts';
import { type GateWithDiff, readGate } from './read-gate';
import { showProgress } from './show-progress';
import { createStory, type Story } from './story';
import { atRestForScript, isAtRest, waitForGoal } from './wait-for-goal';

/** Where following stopped: at the Goal's end, at a gate that stays open, or at Ctrl-C. */
interface Stop {
  goal: GoalView;
  open?: GateWithDiff & { shown: boolean };
}

const interruptedExitCode = 130;
const mostMishaps = 3;

/** Follows a Goal to its end, asking its gates on a terminal. It prints the command's answer. */
export async function followGoal(
  command: Command,
  known: GoalView,
  story = createStory(colorsFor(process.stderr)),
): Promise<void> {
  const { goal, open } = await followUntilStop(known, story);
  const colors = colorsFor(process.stdout);
  if (!wantsJson(command)) note('');
  if (open) {
    process.exitCode = exitCodes.atGate;
    if (wantsJson(command)) note(`\n${renderVoteCommands(open.gate, colorsFor(process.stderr))}`);
    print(command, goal, () =>
      paragraphs(
        !open.shown && renderGate(open.gate, open.diff, colors),
        renderVoteCommands(open.gate, colors),
        `The gate stays open. To be asked again: countersign goal follow ${visibleLine(goal.id)}`,
      ),
    );
    return;
  }
  process.exitCode = goal.status === 'closed' ? exitCodeOf(goal) : interruptedExitCode;
  // Whoever watches a script's log should not have to dig the reason out of its JSON.
  if (wantsJson(command)) note(`\n${renderStanding(goal, colorsFor(process.stderr))}`);
  print(command, goal, () => renderStanding(goal, colors));
}

export function exitCodeOf(closed: GoalView): number {
  return isGood(lastEnding(closed)?.outcome ?? 'failed') ? exitCodes.done : exitCodes.failed;
}

async function followUntilStop(known: GoalView, story: Story): Promise<Stop> {
  let goal = known;
  let mishaps = 0;
  let attended: string | null = null;
  // Each round is one gate, and a Goal's budget bounds how many it can open.
  for (;;) {
    const until = hasTerminal() ? isAtRest : atRestForScript();
    goal = await untilInterrupt((signal) => showProgress(goal, story, { until, signal }));
    // Plans run in the order of their commits, so the oldest gate holds up the others.
    const [gate] = goal.gates.toSorted((a, b) => a.openedAt.localeCompare(b.openedAt));
    if (!gate) return { goal };
    try {
      const open = await attend(goal, gate.id, gate.id === attended);
      if (open) return { goal, open };
      attended = gate.id;
      mishaps = 0;
    } catch (thrown) {
      // The next look tells whether the vote counted, and if the gate is still open it asks again.
      const error = unwrap(thrown);
      const canGoOn =
        error instanceof CountersignError && ['conflict', 'unavailable'].includes(error.code);
      if (!canGoOn || ++mishaps > mostMishaps) throw error;
      note(visibleText(error.message));
    }
    goal = { ...goal, gates: [] };
  }
}

/** The gate if it is left open; `undefined` once it has a vote, or others have closed it. */
async function attend(goal: GoalView, gateId: string, seen: boolean): Promise<Stop['open']> {
  const open = await readGate(await connect(), gateId);
  if (open.gate.status !== 'open') return undefined;
  if (!hasTerminal()) return { ...open, shown: false };
  const moved = open.gate.cannotVote ? waitForOthers(goal, open, seen) : decide(goal, open);
  return (await moved) ? undefined : { ...open, shown: true };
}

/** Says why this person cannot vote, and waits. Whether the gate closed before a Ctrl-C. */
async function waitForOthers(
  goal: GoalView,
  { gate, diff }: GateWithDiff,
  seen: boolean,
): Promise<boolean> {
  const colors = colorsFor(process.stderr);
  note(`\n${seen ? renderApprovals(gate, colors) : renderGate(gate, diff, colors)}\n`);
  note(`${renderVoteCommands(gate, colors)}\nWaiting for others. Ctrl-C leaves the gate open.`);
  const isGone = ({ gates }: GoalView): boolean => !gates.some(({ id }) => id === gate.id);
  return isGone(await untilInterrupt((signal) => waitForGoal(goal, { until: isGone, signal })));
}

async function untilInterrupt(wait: (signal: AbortSignal) => Promise<GoalView>): Promise<GoalView> {
  const interrupt = new AbortController();
  const onInterrupt = (): void => interrupt.abort();
  process.once('SIGINT', onInterrupt);
  try {
    return await wait(interrupt.signal);
  } finally {
    process.off('SIGINT', onInterrupt);
  }
}

/** Shows the gate and asks. Whether it got a vote, here or elsewhere. */
async function decide(goal: GoalView, open: GateWithDiff): Promise<boolean> {
  note(`\n${renderGate(open.gate, open.diff, colorsFor(process.stderr))}\n`);
  const over = new AbortController();
  const isGone = ({ gates }: GoalView): boolean => !gates.some(({ id }) => id === open.gate.id);
  // If the service stays away, the prompt stays too: the vote will say what is wrong.
  waitForGoal(goal, { until: isGone, signal: over.signal }).then(
    () => over.abort(),
    () => {},
  );
  const ballot = await askForBallot(open, over.signal);
  const wasDecided = over.signal.aborted;
  over.abort();
  const { id, digest } = open.gate;
  if (ballot) await (await connect()).gate.vote.mutate({ id, digest, ...ballot });
  else if (wasDecided) note('The gate was closed from somewhere else.');
  return ballot !== null || wasDecided;
}
