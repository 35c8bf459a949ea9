import type { DeliveryRow } from '@countersign/prisma/client';
import { type Carried, StoredNotice } from '@countersign/workflows/protocol/notice';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { plural } from '@countersign/workflows/rules/wording';
import { readSettings } from '../settings/read-settings';
import { type Item, itemOf } from './item';
import { longestFact } from './plan-facts';
import type { Post } from './post';

const longestLead = 1500;

/** What mail and Slack both say. Each text in it is one line, with no secret and nothing hidden. */
export interface Message {
  subject: string;
  items: Item[];
  /** What did not fit. */
  more: { text: string; url: string } | null;
}

export interface Chosen {
  shown: Carried[];
  left: number;
}

/** The last word on each gate and all the rest, the most pressing first, up to `most`. */
export function chooseNotices(rows: DeliveryRow[], most: number): Chosen {
  const gates = new Map<string, Carried>();
  const others: Carried[] = [];
  for (const { content } of rows) {
    const { notice } = StoredNotice.parse(content);
    if ('gateId' in notice) gates.set(notice.gateId, notice);
    else others.push(notice);
  }
  // A pause or a spent budget stops everything, so endings never crowd it out.
  const weight = ({ type }: Carried): number =>
    type === 'goal.closed' || type === 'gate.decided' ? 2 : Number(type.startsWith('gate.'));
  const all = [...others, ...gates.values()].sort((a, b) => weight(a) - weight(b));
  return { shown: all.slice(0, most), left: Math.max(0, all.length - most) };
}

export async function composeMessage(post: Post, { shown, left }: Chosen): Promise<Message> {
  const base = await linkBaseOf(post);
  const line = (text: string, longest: number): string =>
    visibleLine(post.secrets.scrub(text), longest);
  const items: Item[] = [];
  for (const notice of shown) {
    const item = await itemOf(post.db, notice, base);
    const lead = line(item.lead, longestLead);
    // Nobody should approve with one press a consequence that they cannot read whole.
    const isCut = item.lead.length > longestLead || lead.length >= longestLead;
    items.push({
      ...item,
      ballot: item.ballot && isCut ? { ...item.ballot, choices: [] } : item.ballot,
      title: line(item.title, 200),
      lead,
      facts: item.facts
        .filter(([, value]) => value)
        .map(([name, value]) => [name, line(value, longestFact)]),
    });
  }
  const more = left > 0 ? { text: `And ${left} more in Countersign`, url: `${base}/` } : null;
  return { subject: subjectOf(items, left), items, more };
}

export async function linkBaseOf({ db, ownUrl }: Post): Promise<string> {
  return ((await readSettings(db)).publicUrl ?? ownUrl).replace(/\/+$/, '');
}

function subjectOf(items: Item[], left: number): string {
  const [first] = items;
  const count = items.length + left;
  if (first && count === 1) return `${first.label}: ${first.title}`;
  const open = items.filter(({ ballot }) => ballot).length;
  if (open === 0) return plural(count, 'update');
  if (open === count) return `${open} gates need a decision`;
  return `${plural(count, 'update')}, with ${left > 0 ? 'gates' : plural(open, 'gate')} to decide`;
}
