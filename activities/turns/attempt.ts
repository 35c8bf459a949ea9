import { join } from 'node:path';
import type { Artifact } from '@countersign/workflows/protocol/artifact';
import type { Shortfall } from '@countersign/workflows/protocol/budget';
import type { Capsule } from '@countersign/workflows/protocol/capsule';
import type { Grant } from '@countersign/workflows/protocol/contract';
import { durationMs } from '@countersign/workflows/protocol/duration';
import type { Duty } from '@countersign/workflows/protocol/duty';
import type { Goal, RosterEntry } from '@countersign/workflows/protocol/goal';
import type { Digest } from '@countersign/workflows/protocol/primitives';
import type { SandboxKind } from '@countersign/workflows/protocol/turn';
import { diagnosticOf } from '@countersign/workflows/rules/checks';
import { keepsFiles, phaseOf } from '@countersign/workflows/rules/duty';
import { inputEnv } from '@countersign/workflows/rules/playbook';
import type { AgentResult } from '../agents/adapter';
import { loginHosts } from '../agents/login';
import type { Lease } from '../gateway/gateway';
import type { Kernel } from '../kernel/kernel';
import { resolveEnv } from '../secrets/roster-secrets';
import type { Dependencies } from '../service/dependencies';
import { confinesAgent } from '../work/confinement';
import { withEnclosure } from '../work/enclosure';
import { GRACE_MS, type Interruption, type Shift } from '../work/shift';
import { withTimeLimit } from '../work/time-limit';
import { type Workplace, withWorkplace } from '../work/workplace';
import type { Snapshot } from '../workspaces/workspaces';
import { misfitOf } from './clean-answer';
import { layAttachments, sealCapsule } from './seal-capsule';
import { withKernel } from './with-kernel';

export interface Assignment {
  goal: Goal;
  member: RosterEntry;
  duty: Duty;
  grant: Grant;
  lease: Lease;
  /** The work to start from. */
  artifact: (Artifact & { digest: Digest }) | null;
  onActivity(line: string): void;
  /** What it is told, in place of the Capsule that the Goal's story gives. */
  capsule?: Capsule;
}

interface AgentRun extends AgentResult {
  capsule: Digest | null;
  sandbox: SandboxKind | null;
}

/** What came of one attempt. Nothing of it is recorded yet, and its text is not yet scrubbed. */
export interface Attempt {
  /** `null` if it was interrupted before the agent started. */
  run: AgentRun | null;
  interruption: Interruption | null;
  /** `null` if the files are not worth keeping, or its Duty keeps none. */
  snapshot: Snapshot | null;
}

/** Sets up a private checkout, runs the agent there and, once its sandbox is dead, snapshots it. */
export async function attempt(
  dependencies: Dependencies,
  assignment: Assignment,
  shift: Shift,
): Promise<Attempt> {
  const { goal, member, duty, artifact, onActivity } = assignment;
  const confined = await confinesAgent(dependencies, member.agent);
  // Only there does a checkout always have one path, which installed scripts may have recorded.
  const reuseInstalled = confined && process.platform === 'linux';
  const request = { goal, artifact, reuseInstalled, signal: shift.signal, onActivity };
  return withWorkplace(dependencies, request, async (workplace) => {
    const run = shift.signal.aborted
      ? null
      : await runAgent(dependencies, assignment, { ...workplace, confined }, shift);
    const interruption = shift.interruption();
    const keep = interruption
      ? interruption.kind === 'exhausted' || interruption.kind === 'paused'
      : run?.end.kind === 'answered' || run?.end.kind === 'malformed';
    return {
      run,
      interruption,
      snapshot: run && keep && keepsFiles(goal, duty) ? await workplace.checkout.snapshot() : null,
    };
  });
}

async function runAgent(
  dependencies: Dependencies,
  assignment: Assignment,
  { root, folders, setup, confined }: Workplace & { confined: boolean },
  shift: Shift,
): Promise<AgentRun> {
  const { db, agents, secrets } = dependencies;
  const { goal, member, duty, grant, lease, artifact, onActivity } = assignment;
  const { agent, provider } = member;
  const onExhausted = (shortfall: Shortfall): void =>
    shift.interrupt({ kind: 'exhausted', shortfall }, GRACE_MS);
  const attachments = join(root, 'attachments');
  const attached = await layAttachments(db, goal.submission.attach, attachments);
  const request = {
    sandbox: { ...folders, attachments, confined, mounts: agent.mounts },
    session: {
      hosts: [...grant.hosts, ...loginHosts(agent)],
      ...(provider && {
        models: {
          lease,
          agent: agent.name,
          provider,
          model: agent.model ?? null,
          sideCalls: agent.profile !== undefined,
        },
      }),
      onActivity,
      onExhausted,
    },
  };
  return withEnclosure(dependencies, request, async ({ sandbox, session, env }) => {
    if (!session) throw new Error('A turn has a session at the gateway');
    const occasion = {
      agent,
      duty,
      artifact: artifact?.digest ?? null,
      attachments: attached.map((file) => ({
        ...file,
        path: join(sandbox.paths.attachments, file.name),
      })),
      setupFailure: setup?.problem ? `${setup.problem}\n${diagnosticOf(setup.output, 3000)}` : null,
    };
    const { capsule, digest } = await sealCapsule(db, lease, occasion, assignment.capsule);
    const ownEnv = await resolveEnv(secrets, agent);
    const { token, fetch } = session;
    const run = (kernel: Kernel, signal: AbortSignal): Promise<AgentResult> =>
      agents.run({
        agent,
        phase: phaseOf(duty),
        capsule,
        sandbox,
        home: folders.home,
        env: { ...inputEnv(goal.origin), ...env, ...ownEnv },
        token,
        models: provider && { api: provider.api, url: session.modelUrl(sandbox.gatewayUrl), fetch },
        kernel,
        mcpUrl: session.serveKernel(kernel, sandbox.gatewayUrl),
        onSecret: secrets.remember,
        onActivity,
        signal,
      });
    const scope = { goal, agent, duty, lease, capsule, digest, sandbox, onActivity, onExhausted };
    const result = await withinTimeout(agent.timeout, shift.signal, (signal) =>
      withKernel(dependencies, { ...scope, signal }, run),
    );
    const message = result.end.kind === 'answered' && misfitOf(result.end.answer, capsule);
    const end = message ? { kind: 'malformed' as const, message } : result.end;
    return { ...result, end, capsule: digest, sandbox: sandbox.kind };
  });
}

export async function withinTimeout(
  timeout: string | undefined,
  signal: AbortSignal,
  run: (signal: AbortSignal) => Promise<AgentResult>,
): Promise<AgentResult> {
  if (timeout === undefined) return run(signal);
  const { result, timedOut } = await withTimeLimit(durationMs(timeout), signal, run);
  if (!timedOut || result.end.kind !== 'aborted') return result;
  const message = `It was still running after its timeout of ${timeout}, and was ended.`;
  return { ...result, end: { kind: 'fault', message } };
}
