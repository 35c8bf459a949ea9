import type { RoundNotice } from '@countersign/workflows/protocol/notice';
import { plural } from '@countersign/workflows/rules/wording';
import { roundUrl } from '../service/links';
import type { Item } from './item';

/** A Slack card holds ten facts. */
const mostObjects = 9;

/** What a Watch has to say, in words. */
export function roundItem(notice: RoundNotice, base: string): Item {
  const { watch } = notice;
  const link = { linkText: 'See the Round', url: roundUrl(base, notice.roundId) };
  if (notice.type === 'watch.alarm') {
    return { ...link, label: 'Alarm', title: `The Watch ${watch}`, lead: notice.text, facts: [] };
  }
  const { items, more } = notice;
  const [only] = items;
  if (only && items.length === 1 && notice.type === 'watch.reported') {
    return {
      ...link,
      label: `${watch}, ${only.level}`,
      title: nameOf(only),
      lead: only.why,
      facts: [],
    };
  }
  const facts: Item['facts'] = items
    .slice(0, mostObjects)
    .map((item) => [item.level ?? 'No level', `${nameOf(item)}. ${item.why}`]);
  const count = items.length + more;
  if (count > facts.length)
    facts.push(["On the Round's page", plural(count - facts.length, 'more object')]);
  const label = `${watch}, ${notice.type === 'watch.digest' ? 'digest' : 'report'}`;
  return { ...link, label, title: plural(count, 'object'), lead: '', facts };
}

function nameOf({ object, title }: { object: string; title: string | null }): string {
  return title ? `${object}: ${title}` : object;
}
