import {
  type CertificationView,
  evaluationBudget,
} from '@countersign/workflows/protocol/certification';
import type { GoalView } from '@countersign/workflows/protocol/views';
import { connect } from '../api/client';
import { note } from '../output';
import { describeEvaluationBudget, renderCertification } from '../render/certification';
import { colorsFor } from '../render/colors';
import { askToConfirm } from './prompts';
import { isClosed, waitForGoal } from './wait-for-goal';

interface Request {
  name: string;
  project?: string | undefined;
  usd?: number | undefined;
  time?: string | undefined;
}

/** Starts the evaluation, or joins the one under way, and waits for its end. */
export async function certify(request: Request): Promise<CertificationView> {
  const api = await connect();
  const started = await api.agent.certify.mutate(request);
  const { id, agent } = started;
  note(`Evaluating ${agent} as ${id}, for at most ${describeEvaluationBudget(started)}.`);
  const told = new Set<string>();
  const tellOnce = (text: string): void => {
    if (!told.has(text)) note(text);
    told.add(text);
  };
  await waitForGoal(await api.goal.show.query({ id }), {
    until: isClosed,
    onGoal: (goal) => holdsOn(goal).forEach(tellOnce),
    onOutage: (down) =>
      note(down ? 'The service is not answering. Waiting for it.' : 'It is back.'),
  });
  return (await connect()).agent.certification.query({ id });
}

function holdsOn({ id, gates, paused }: GoalView): string[] {
  return [
    ...gates.map((gate) => `It waits for a signature: countersign gate show ${gate.id}`),
    ...(paused
      ? [`It is paused, and goes on when that is lifted: countersign goal show ${id}`]
      : []),
  ];
}

/** For a terminal. It spends money, so the answer that Enter gives is no. */
export async function offerCertification(names: string[]): Promise<void> {
  for (const name of names) {
    const { status } = await (await connect()).agent.certificate.query({ name });
    if (status === 'certified') continue;
    if (!(await askToConfirm(`Certify ${name} now, for at most $${evaluationBudget.usd}`))) return;
    note(renderCertification(await certify({ name }), colorsFor(process.stderr)));
  }
}
