import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Goal } from '@countersign/workflows/protocol/goal';
import { grantOf } from '@countersign/workflows/rules/contract';
import type { AgentResult } from '../agents/adapter';
import type { Kernel, KernelRequest } from '../kernel/kernel';
import { openKernel } from '../kernel/open-kernel';
import { builtInPacks } from '../packs/built-in';
import { childController } from '../sandbox/child-controller';
import type { Dependencies } from '../service/dependencies';
import { GRACE_MS } from '../work/shift';

interface Scope extends Omit<KernelRequest, 'agent' | 'granted' | 'onAnswer'> {
  agent: Agent;
}

/**
 * Runs an agent with a kernel of its own, and resolves once the packs' servers have ended. What it
 * gave to `answer` outranks what it printed, and however it ended afterwards.
 */
export async function withKernel(
  dependencies: Dependencies,
  scope: Scope,
  run: (kernel: Kernel, signal: AbortSignal) => Promise<AgentResult>,
): Promise<AgentResult> {
  const ending = childController(scope.signal);
  let grace: NodeJS.Timeout | undefined;
  let kernel: Kernel | undefined;
  try {
    kernel = await openKernel(dependencies, {
      ...scope,
      agent: scope.agent.name,
      granted: grantedTo(scope.agent, scope.goal),
      signal: ending.signal,
      onAnswer() {
        grace ??= setTimeout(() => ending.abort(), GRACE_MS);
      },
    });
    const result = await run(kernel, ending.signal);
    const answer = kernel.answer();
    return answer ? { ...result, end: { kind: 'answered', answer } } : result;
  } finally {
    clearTimeout(grace);
    // Nobody is left to hear of the calls that are still under way.
    ending.abort();
    ending.release();
    await kernel?.close();
  }
}

/** A model has no tools of its own, so it is lent those that work in its checkout. */
function grantedTo(agent: Agent, goal: Goal): string[] {
  const { capabilities } = grantOf(goal);
  if (agent.adapter !== 'model') return capabilities;
  const builtIn = Object.values(builtInPacks).flatMap((pack) => pack.descriptors);
  return [...capabilities, ...builtIn.filter(({ inCheckout }) => inCheckout).map(({ id }) => id)];
}
