import type { Transaction } from '@countersign/prisma/client';
import { type Manifest, Sightings, StepName } from '@countersign/workflows/protocol/certification';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import {
  nextStep,
  phasesOf,
  questionOf,
  recordedDutyOf,
  type TakenSteps,
} from '@countersign/workflows/rules/certification/steps';
import { artifactIn, eventsOf, frozenIn, type Story } from '@countersign/workflows/rules/story';
import type { TurnInput } from '@countersign/workflows/turn/activities';
import { readStory } from '../ledger/chain';
import { versionOfAgent, versionOfProvider } from './agent-version';

/** An evaluation that has begun, as far as it has come. */
export interface Evaluation {
  story: Story;
  agent: Agent;
  manifest: Manifest;
  sightings: Sightings;
  taken: TakenSteps;
}

export async function readEvaluation(db: Transaction, goalId: string): Promise<Evaluation> {
  const story = await readStory(db, goalId);
  const row = await db.certification.findUniqueOrThrow({ where: { goalId } });
  const [member] = frozenIn(story).content.roster;
  if (!member) throw new Error('A roster is never empty');
  const { agent, provider } = member;
  const sightings = Sightings.parse(row.sightings);
  const taken = takenIn(story, sightings);
  const manifest: Manifest = {
    agentVersion: versionOfAgent(agent),
    adapter: agent.adapter,
    phases: phasesOf(agent),
    model: agent.model ?? null,
    provider: versionOfProvider(provider),
    program: Object.values(taken).findLast(({ turn }) => turn.program)?.turn.program ?? null,
    files: sightings.files,
  };
  return { story, agent, manifest, sightings, taken };
}

/** A step that a pause or a budget cut short has not been taken. */
function takenIn(story: Story, { steps }: Sightings): TakenSteps {
  const turns = eventsOf(story, 'turn.ended').map(({ content }) => content);
  const taken: TakenSteps = {};
  for (const step of StepName.options) {
    const sighting = steps[step];
    const turn = turns.find(({ number }) => number === sighting?.turn);
    if (!sighting || !turn || turn.status === 'paused' || turn.status === 'exhausted') continue;
    const byEvaluation = sighting.cancel !== null || sighting.timedOutAfterMs !== null;
    if (turn.status === 'cancelled' && !byEvaluation) continue;
    const changed = artifactIn(story, turn.artifact)?.files.map(({ path }) => path) ?? [];
    taken[step] = { ...sighting, turn, changed };
  }
  return taken;
}

export async function nextEvaluationTurn(
  db: Transaction,
  goalId: string,
): Promise<TurnInput | null> {
  const { story, agent, taken } = await readEvaluation(db, goalId);
  const step = nextStep(agent, taken);
  if (!step) return null;
  const number = eventsOf(story, 'turn.ended').length + 1;
  const artifact = step === 'resume' ? (taken.deliver?.turn.artifact ?? null) : null;
  const duty = recordedDutyOf(questionOf(agent, step));
  return { goalId, number, agent: agent.name, duty, artifact };
}
