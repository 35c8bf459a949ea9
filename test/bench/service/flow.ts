import { until } from '../../harness/until';
import { compare, median, type Row } from '../timing';
import type { Scene } from './scene';

const TURN_SLOTS = 4;
const [VOTES, WARM_UPS] = [25, 45];

export async function measureGoal({ timeGoal, bare }: Scene): Promise<Row[]> {
  const [ours, theirs] = await compare({ runs: 25, warmUps: 45 }, timeGoal, bare.timeFlow);
  return [
    { what: 'A one-agent Goal', unit: 'ms', ours, against: 'the bare flow', theirs, target: 5 },
  ];
}

export async function measureVotes(scene: Scene): Promise<Row[]> {
  const { goals, db } = scene;
  const gates = [];
  for (let count = 0; count < WARM_UPS + 2 * VOTES; count += 1) {
    gates.push(await scene.openGate());
  }
  await timeVotes(scene, gates.splice(0, WARM_UPS), '');
  const idle = await timeVotes(scene, gates.splice(0, VOTES), 'A stored vote, to the next step');

  const agent = await goals.agent('sleep 600');
  const busy = [];
  for (let count = 0; count < 2 * TURN_SLOTS; count += 1) busy.push(await goals.submit({ agent }));
  const running = () => db.turn.count({ where: { status: 'running' } });
  await until('every slot to be taken', async () => (await running()) === TURN_SLOTS);
  const loaded = await timeVotes(scene, gates, 'The same, with every agent slot busy');
  for (const id of busy) await goals.api().goal.cancel.mutate({ id });
  for (const id of busy) await goals.receipt(id);
  return [...idle, ...loaded];
}

async function timeVotes({ timeVote, bare }: Scene, gates, what: string): Promise<Row[]> {
  const [votes, signals] = [[], []];
  for (const gate of gates) {
    votes.push(await timeVote(gate));
    signals.push(await bare.timeSignal());
  }
  const beside = { unit: 'ms', against: 'a bare signal', theirs: median(signals) };
  return [
    { what, ours: median(votes.map(({ storedMs }) => storedMs)), ...beside, target: 2 },
    { what: '  with its request', ours: median(votes.map(({ sentMs }) => sentMs)), ...beside },
  ];
}
