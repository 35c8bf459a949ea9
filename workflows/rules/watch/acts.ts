import type { InputValue } from '../../protocol/playbook';
import type { Act, ObjectFacts, ReasonCode, WatchDecision } from '../../protocol/round';
import type { ObjectState } from '../../protocol/watch-state';
import type { Level } from './levels';
import { groupBy } from './order';

/** Past this many in one Round, a channel's reports share one message. */
const MOST_MESSAGES_A_CHANNEL = 20;

/** What the rules need, and cannot do in a workflow's sandbox. Both are pure. */
export interface Tools {
  fingerprint(text: string): string;
  inputsOf(
    level: string,
    facts: ObjectFacts,
  ): { inputs: Record<string, InputValue> } | { fault: string };
}

type Message = NonNullable<NonNullable<ObjectState['pending']>['message']>;

/** What is to be done about one object. */
export interface Due {
  state: ObjectState;
  decision: WatchDecision;
  /** The object, its episode and its level. */
  identity: string;
  channel: string | undefined;
  inDigest: boolean;
  adviceKey: string | null;
  advice: Act | null;
  /** Why its Playbook cannot be started. */
  trouble: string | undefined;
}

export function dueOf(
  state: ObjectState,
  level: Level,
  reason: ReasonCode,
  tools: Tools,
): Omit<Due, 'decision'> {
  const { object, episode, pending, facts } = state;
  const identity = tools.fingerprint(JSON.stringify([object, episode, level.name]));
  const playbook = pending?.advice === null ? undefined : level.playbook;
  const filled = playbook ? tools.inputsOf(level.name, facts) : null;
  const key = `advise/${identity}`;
  return {
    state,
    identity,
    channel: pending?.message === null ? undefined : level.notify,
    inDigest: reason === 'digest' || pending?.message?.kind === 'digest',
    adviceKey: playbook ? key : null,
    advice:
      playbook && filled && 'inputs' in filled
        ? { kind: 'advise', key, object, playbook, inputs: filled.inputs }
        : null,
    trouble: filled && 'fault' in filled ? filled.fault : undefined,
  };
}

/** Each object remembers the message that it was put in, so a retry has the key that it had. */
export function actsOf(all: Due[], tools: Tools): { acts: Act[]; states: ObjectState[] } {
  const messages = messagesOf(all, tools);
  const sent = [...groupBy(messages, ([, { key }]) => key).values()].flatMap((members): Act[] => {
    const items = members.map(([{ decision }]) => {
      const { object, level, score, why } = decision;
      return { object, level, score, why };
    });
    return members.slice(0, 1).map(([, message]) => ({ ...message, items }));
  });
  const states = all.map((due) => ({
    ...due.state,
    pending: { message: messages.get(due) ?? null, advice: due.adviceKey },
  }));
  return { acts: [...sent, ...all.flatMap(({ advice }) => advice ?? [])], states };
}

function messagesOf(all: Due[], tools: Tools): Map<Due, Message> {
  const messages = new Map<Due, Message>();
  const told = all.filter(({ channel }) => channel);
  for (const [channel, own] of groupBy(told, (due) => due.channel ?? '')) {
    const share = (kind: Message['kind'], members: Due[]): void => {
      const identity = tools.fingerprint(
        members
          .map((due) => due.identity)
          .sort()
          .join(),
      );
      const message = { kind, key: `${kind}/${channel}/${identity}`, channel };
      for (const due of members) messages.set(due, message);
    };
    const fresh: Due[] = [];
    for (const due of own) {
      const earlier = due.state.pending?.message;
      if (earlier?.channel === channel) messages.set(due, earlier);
      else fresh.push(due);
    }
    const reports = fresh.filter(({ inDigest }) => !inDigest);
    for (const due of reports.slice(0, MOST_MESSAGES_A_CHANNEL)) share('report', [due]);
    share('report', reports.slice(MOST_MESSAGES_A_CHANNEL));
    share(
      'digest',
      fresh.filter(({ inDigest }) => inDigest),
    );
  }
  return messages;
}
