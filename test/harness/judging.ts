import { judgeRound } from '@countersign/activities/watches/judge/judge-round';
import { Watch } from '@countersign/workflows/protocol/watch';
import { settle } from '@countersign/workflows/rules/watch/settle';
import { FIRST_STATE } from '@countersign/workflows/rules/watch/state';
import { windowOf } from '@countersign/workflows/rules/watch/windows';

export const HOUR_MS = 3_600_000;
/** A Monday. */
const FIRST_DAY_MS = Date.parse('2026-03-02T00:00:00Z');

/** So many hours after the first midnight, in UTC. */
export function hour(hours: number): string {
  return new Date(FIRST_DAY_MS + hours * HOUR_MS).toISOString();
}

/** One file, `items`, whose rows are scored by their `risk`. */
export function watchWith(more: object = {}): Watch {
  return Watch.parse({
    kind: 'watch',
    name: 'risks',
    sources: [{ name: 'items', file: '/items.json', record: { object: 'row.id' } }],
    score: { risk: { weight: 1, value: 'record.data.risk' } },
    levels: { notice: 0.5, urgent: 0.9 },
    act: { notice: { notify: 'ops' }, urgent: { notify: 'ops' } },
    ...more,
  });
}

/** `{ a: 0.6 }` as rows. */
export function risks(byId: Record<string, number>) {
  return Object.entries(byId).map(([id, risk]) => ({ id, risk }));
}

/** What a source gives when it fails, after these rows. */
export function failing(code = 'down', rows = []) {
  return { ...answerOf(rows), shortcoming: { code, text: 'It did not answer.' } };
}

function answerOf(given) {
  return Array.isArray(given) ? { rows: given.map((data, at) => ({ line: at + 1, data })) } : given;
}

/** Rounds of one Watch with no database. What they hand on goes through JSON, as it does there. */
export function onDuty(watch: Watch) {
  const duty = { watch, state: FIRST_STATE, objects: new Map(), inputsOf, round, tend };

  /** `given` is the first source's rows, or an answer for each source by name. */
  function inputsOf(at: string, given) {
    const { watch, state } = duty;
    const answers = Array.isArray(given) ? { [watch.sources[0].name]: given } : given;
    const collected = watch.sources
      .filter(({ name }) => answers[name])
      .map((source) => ({
        version: 1,
        source: source.name,
        window: windowOf(state, source, at),
        unreadable: [],
        shortcoming: null,
        table: false,
        modifiedAt: null,
        memo: {},
        ...answerOf(answers[source.name]),
      }));
    return { watch, at, state, objects: [...duty.objects.values()], collected };
  }

  function round(at: string, given, lands = (_act) => true) {
    const judgement = judgeRound(inputsOf(at, given));
    const landed = judgement.acts.filter(lands);
    const after = settle(judgement, new Set(landed.map(({ key }) => key)), at);
    const { state, objects } = JSON.parse(JSON.stringify(after));
    duty.state = state;
    for (const each of objects) duty.objects.set(each.object, each);
    const { findings, decisions, acts } = judgement;
    return {
      ...findings,
      ...judgement,
      landed,
      of: (object: string) => decisions.find((each) => each.object === object),
      reasons: Object.fromEntries(decisions.map(({ object, reason }) => [object, reason])),
      /** Such as `report a,b`. */
      told: acts.map((act) =>
        `${act.kind} ${act.object ?? act.items?.map(({ object }) => object).sort() ?? ''}`.trim(),
      ),
    };
  }

  /** As a person does. */
  function tend(object: string, status: 'acknowledged' | 'closed', at: string) {
    const closedAt = status === 'closed' ? at : null;
    duty.objects.set(object, { ...duty.objects.get(object), status, owed: null, closedAt });
  }

  return duty;
}
