import type { CancelResult } from '@countersign/workflows/protocol/certification';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { eventsOf } from '@countersign/workflows/rules/story';
import type { Adapter, AgentRequest, AgentResult } from '../agents/adapter';
import { readStory } from '../ledger/chain';
import type { Dependencies } from '../service/dependencies';
import type { Assignment, Attempt } from '../turns/attempt';
import { attemptAnywhere } from '../turns/take-turn';
import type { Shift } from '../work/shift';
import { cancelProgram } from './cancel-program';
import { cancelPrompt } from './cancel-prompt';

/** Runs the agent, and asks it to stop. `settle` says how it took that, and ends what is left of it. */
export type Drill = (
  run: Adapter,
  request: AgentRequest,
  settle: (result: 'stopped' | 'ignored') => void,
) => Promise<AgentResult>;

const remoteHeadStartMs = 1000;

/** A model has no process: its loop is aborted once the first reply has arrived. */
const cancelLoop: Drill = async (run, request, settle) => {
  const { models } = request;
  const asked = new AbortController();
  const result = await run({
    ...request,
    signal: AbortSignal.any([request.signal, asked.signal]),
    models: models && {
      ...models,
      async fetch(...call) {
        const response = await models.fetch(...call);
        // Read to its end, so that the call is settled at its usage and not at its worst case.
        await response.clone().arrayBuffer();
        if (response.ok) asked.abort();
        return response;
      },
    },
  });
  if (asked.signal.aborted && result.end.kind === 'aborted') settle('stopped');
  return result;
};

const drills: Record<Exclude<Agent['adapter'], 'a2a'>, Drill> = {
  command: cancelProgram,
  acp: cancelPrompt,
  model: cancelLoop,
};

/** An attempt at a turn that is cancelled while the agent works. */
export async function attemptAndCancel(
  dependencies: Dependencies,
  assignment: Assignment,
  shift: Shift,
): Promise<{ attempt: Attempt; cancel: CancelResult | null }> {
  const { adapter } = assignment.member.agent;
  if (adapter === 'a2a') return cancelRemotely(dependencies, assignment, shift);
  let cancel: CancelResult | null = null;
  const settle = (result: CancelResult): void => {
    // Whatever else interrupted it was first, and proves nothing about the agent.
    if (shift.interruption()) return;
    cancel = result;
    shift.interrupt({ kind: 'stopped' });
  };
  const run: Adapter = (request) => drills[adapter](dependencies.agents.run, request, settle);
  const agents = { ...dependencies.agents, run };
  const attempt = await attemptAnywhere({ ...dependencies, agents }, assignment, shift);
  return { attempt, cancel: cancel ?? (attempt.interruption ? null : 'finished') };
}

/** Stopping a remote turn cancels its task, and leaves a setback in the story if that fails. */
async function cancelRemotely(
  dependencies: Dependencies,
  assignment: Assignment,
  shift: Shift,
): Promise<{ attempt: Attempt; cancel: CancelResult | null }> {
  let asked = false;
  const timer = setTimeout(() => {
    asked = shift.interruption() === null;
    shift.interrupt({ kind: 'stopped' });
  }, remoteHeadStartMs);
  const attempt = await attemptAnywhere(dependencies, assignment, shift).finally(() =>
    clearTimeout(timer),
  );
  if (attempt.run?.end.kind !== 'aborted') return { attempt, cancel: 'finished' };
  if (!asked) return { attempt, cancel: null };
  const story = await readStory(dependencies.db, assignment.goal.id, ['fault.recorded']);
  const stillRuns = eventsOf(story, 'fault.recorded').some(({ content }) =>
    content.message.includes('could not be cancelled'),
  );
  return { attempt, cancel: stillRuns ? 'ignored' : 'stopped' };
}
