import { Course, type ObjectFacts, type WatchDecision } from '../../protocol/round';
import type { Watch } from '../../protocol/watch';
import type { Case } from './cases';
import { isActedOn, isDeferred, type Ruling } from './gates';
import { costOf, type Level, paidLevel, rankOf } from './levels';

// A decision in words. None of it depends on the clock.

const held: Partial<Record<Ruling['reason'], string>> = {
  below_levels: 'It reaches no level.',
  no_data: 'No dimension has data, so it could not be judged.',
  not_worth_attention: 'What is left of the day’s attention is kept for more important things.',
  baseline: 'It was there when the Watch first looked, and its level has not risen.',
  only_recorded: 'That level has no entry under `act`, so it is only recorded.',
  already_reported: 'It has been reported, and its level has not risen.',
  acknowledged: 'A person has acknowledged it, and its level has not risen.',
  closed: 'A person has closed it, and nothing about it is new.',
  cooldown: 'It was reported a short while ago, so it waits for its cooldown to end.',
  quiet_hours: 'These are quiet hours, so it waits until they are over.',
  attention_spent: 'The day’s attention is spent, so it waits for the digest.',
  no_inputs: 'Its Playbook cannot be started.',
};

const acted: Partial<Record<Ruling['reason'], string>> = {
  level_rose: 'Its level has risen.',
  digest: 'It was deferred, and goes out in the digest.',
  retry: 'An earlier act was not confirmed, so it is tried again.',
};

type Explanation = Pick<
  WatchDecision,
  'level' | 'threshold' | 'chosen' | 'reason' | 'why' | 'deferred' | 'options' | 'gates'
>;

export function explain(
  { watch, ladder }: { watch: Watch; ladder: Level[] },
  { facts, level: reached, remembered }: Case,
  ruling: Ruling,
  trouble: string | undefined,
): Explanation {
  const { reason, level, surcharge, gates } = ruling;
  const priced = reason === 'not_worth_attention' ? reached : (level ?? ladder[0]);
  const threshold = priced ? costOf(priced, surcharge) : null;
  const chosen = level && isActedOn(reason) ? courseOf(level) : 'observe';
  const why = [
    priced && standingOf(ladder, facts, priced, surcharge),
    remembered && 'That is as it was last seen.',
    held[reason] ?? acted[reason],
    trouble,
    ...caveatsOf(facts),
  ];
  return {
    level: level?.name ?? null,
    threshold,
    chosen,
    reason,
    why: why.filter(Boolean).join(' '),
    deferred: isDeferred(reason),
    options: Course.options.map((option) => ({
      option,
      chosen: option === chosen,
      why: whyOption(watch, option, chosen, ruling),
    })),
    gates,
  };
}

function courseOf({ isTop, playbook }: Level): Course {
  if (isTop) return 'escalate';
  return playbook ? 'advise' : 'report';
}

function standingOf(ladder: Level[], facts: ObjectFacts, level: Level, surcharge: number): string {
  const line = facts.redLines.find((each) => each.level === level.name);
  if (line && level.rank >= rankOf(paidLevel(ladder, facts.score, surcharge))) {
    return `It crosses the red line \`${line.when}\`, which sets the level ${level.name}.`;
  }
  const cost = costOf(level, surcharge);
  if (facts.score === null) return cost === 0 ? `The level ${level.name} costs nothing.` : '';
  const pays = facts.score >= cost;
  const raised = cost > level.cost ? `, raised from ${level.cost} by the reserve` : '';
  // Rounding must not make it read as if it were on the other side.
  const short = Number(facts.score.toFixed(3));
  const score = short >= cost === pays ? short : facts.score;
  return `Its score of ${score} ${pays ? 'pays' : 'does not pay'} for ${level.name} (${Number(cost.toFixed(4))}${raised}).`;
}

function caveatsOf({ dimensions, score, faults = [] }: ObjectFacts): string[] {
  const missing = dimensions.filter(({ value }) => value === null).map(({ name }) => name);
  const rescaled = `With no data for ${missing.join(', ')}, the other weights were rescaled.`;
  return [
    ...(missing.length > 0 && score !== null ? [rescaled] : []),
    ...dimensions.flatMap(({ name, note }) => (note ? `In ${name}, ${note}.` : [])),
    ...faults,
  ];
}

function whyOption(
  watch: Watch,
  option: Course,
  chosen: Course,
  { reason, level }: Ruling,
): string {
  const silence = held[reason] ?? 'It has earned attention, and no hard gate holds it.';
  if (option === 'observe' || !level) return silence;
  const { name, notify, playbook, isTop } = level;
  const does = [notify && `notifies ${notify}`, playbook && `starts the Playbook ${playbook}`];
  if (option === chosen) {
    return `The ${isTop ? 'top ' : ''}level ${name} ${does.filter(Boolean).join(' and ')}.`;
  }
  if (option === 'report' && !notify) return `The level ${name} notifies no channel.`;
  if (option === 'advise' && !playbook) return `The level ${name} starts no Playbook.`;
  if (option === 'escalate' && !isTop) {
    return `It does not reach the top level, which costs ${Math.max(...Object.values(watch.levels))}.`;
  }
  return chosen === 'observe' ? silence : `That alone is too little, and to ${chosen} includes it.`;
}
