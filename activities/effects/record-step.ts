import type { Effect } from '@countersign/workflows/protocol/effect';
import { excerpt } from '@countersign/workflows/rules/checks';
import { boundedOutput } from '@countersign/workflows/rules/output';
import { effectsIn, frozenIn } from '@countersign/workflows/rules/story';
import { ask } from '../gates/open-gate';
import { withGoal } from '../goals/lock-goal';
import { mustStop } from '../goals/stop-goal';
import { scrubJson } from '../kernel/scrub-json';
import { readStory, record } from '../ledger/chain';
import type { Dependencies } from '../service/dependencies';
import { type Intent, keyOf } from './due-step';
import type { Result } from './send-step';

const mostOutputBytes = 256 * 1024;
const mostDetailCharacters = 4000;

/** Records what came of a step and, if that is unknown, asks people in the same transaction. */
export function recordStep(
  { db, secrets }: Pick<Dependencies, 'db' | 'secrets'>,
  goalId: string,
  intent: Intent,
  result: Result,
): Promise<void> {
  const content: Effect = {
    ...intent,
    ...result,
    detail: excerpt(secrets.scrub(result.detail), mostDetailCharacters),
    output: boundedOutput(scrubJson(secrets, result.output), mostOutputBytes),
  };
  return withGoal(db, goalId, async (tx, goal) => {
    await record(tx, goalId, keyOf(intent), { type: 'effect.ended', content });
    if (content.status !== 'unknown' || mustStop(goal)) return;
    const story = await readStory(tx, goalId);
    // A slower try at the same step may have been recorded first.
    const effect = effectsIn(story).find((each) => keyOf(each) === keyOf(intent));
    if (effect?.status !== 'unknown') return;
    const { gate, index, attempt, step, detail } = effect;
    const about = { version: 1, goal: frozenIn(story).link.content } as const;
    await ask(tx, goal, story, { kind: 'unknown', ...about, gate, index, attempt, step, detail });
  });
}
