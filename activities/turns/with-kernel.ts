import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Grant } from '@countersign/workflows/protocol/contract';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import type { Duty } from '@countersign/workflows/protocol/duty';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import { isBehindBarrier, phaseOf } from '@countersign/workflows/rules/duty';
import type { AgentResult } from '../agents/adapter';
import type { Kernel, KernelRequest } from '../kernel/kernel';
import { openKernel } from '../kernel/open-kernel';
import { builtInPacks } from '../packs/built-in';
import { childController } from '../sandbox/child-controller';
import type { Dependencies } from '../service/dependencies';
import { GRACE_MS } from '../work/shift';

interface Scope
  extends Pick<
    KernelRequest,
    'goal' | 'lease' | 'sandbox' | 'signal' | 'onActivity' | 'onExhausted'
  > {
  agent: Agent;
  duty: Duty;
  capsule: Capsule;
  digest: Digest;
}

/**
 * Runs an agent with a kernel of its own, and resolves once the packs' servers have ended. What it
 * gave to `answer` outranks what it printed, and however it ended afterwards.
 */
export async function withKernel(
  dependencies: Dependencies,
  { agent, duty, capsule, digest, ...scope }: Scope,
  run: (kernel: Kernel, signal: AbortSignal) => Promise<AgentResult>,
): Promise<AgentResult> {
  const ending = childController(scope.signal);
  let grace: NodeJS.Timeout | undefined;
  let kernel: Kernel | undefined;
  try {
    kernel = await openKernel(dependencies, {
      ...scope,
      agent: agent.name,
      phase: phaseOf(duty),
      proposals: capsule.proposals?.map(({ id }) => id),
      capsule: digest,
      granted: grantedTo(agent, capsule.grant),
      write: capsule.grant.write,
      readsOnly: duty.kind !== 'write',
      ...(isBehindBarrier(duty) && { blind: { budgetLeft: capsule.budgetLeft } }),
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
function grantedTo(agent: Agent, { capabilities, write }: Grant): string[] {
  if (agent.adapter !== 'model') return capabilities;
  const builtIn = Object.values(builtInPacks).flatMap((pack) => pack.descriptors);
  const writes = write?.length !== 0;
  const lent = builtIn.filter(({ inCheckout, readOnly }) => inCheckout && (readOnly || writes));
  return [...capabilities, ...lent.map(({ id }) => id)];
}
