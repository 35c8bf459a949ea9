import { z } from 'zod';
import { GoalEvent, type Link } from '../protocol/ledger';
import { timelineOf } from './timeline';
import { visibleLine } from './visible-text';

const word = z.string().optional().catch(undefined);
const someone = z.object({ email: word }).optional().catch(undefined);

/** The fields by which acts of any type name what they are about. */
const About = z
  .object({
    kind: word,
    name: word,
    email: word,
    person: someone,
    user: someone,
    scope: word,
    id: word,
    role: word,
    reason: word,
  })
  .catch({});

/** What a row of any chain records, in a sentence. Types that it does not know read well too. */
export function sentenceOf(link: Link, data: unknown): string {
  const event = GoalEvent.safeParse({ type: link.type, content: data }).data;
  const [line] = event ? timelineOf([{ ...event, link }]) : [];
  return line?.text ?? visibleLine(besideTimeline(event) ?? plainly(link.type, data), 600);
}

const OfWatch = z
  .object({
    number: z.int().optional().catch(undefined),
    object: word,
    coverage: word,
    conclusion: word,
    reason: word,
  })
  .catch({});

/** The same for a Watch's chain: `Round closed: watch "advisories", number 3, verified, clear`. */
export function watchSentenceOf(watch: string, type: string, data: unknown): string {
  const { number, object, coverage, conclusion, reason } = OfWatch.parse(data);
  const details = [
    object,
    number && `number ${number}`,
    coverage,
    conclusion,
    reason && `"${reason}"`,
  ];
  const act = plainly(type, { name: `watch "${watch}"` });
  return visibleLine([act, ...details].filter(Boolean).join(', '), 600);
}

/** Events that a timeline leaves out, and whose type alone would say too little or too much. */
function besideTimeline(event: GoalEvent | undefined): string | null {
  switch (event?.type) {
    case 'tree.verified':
      return `Finished checking ${event.content.artifact ? 'the work' : 'the base'}`;
    case 'capsule.sealed':
      return 'Sealed what the agent is given for its turn';
    case 'effect.claimed':
      return `Set out to ${event.content.step.action}`;
    default:
      return null;
  }
}

/** `user.added` becomes `User added: ada@example.com, as admin`. */
function plainly(type: string, data: unknown): string {
  const words = type.replace(/[._-]|(?=[A-Z])/g, ' ').toLowerCase();
  const act = words.charAt(0).toUpperCase() + words.slice(1);
  const { kind, name, email, person, user, scope, id, role, reason } = About.parse(data);
  const named = kind && name && kind !== name ? `${kind} "${name}"` : name;
  const subject = person?.email ?? user?.email ?? email ?? named ?? scope ?? id;
  const details = [subject, role && `as ${role}`, reason && `"${reason}"`].filter(Boolean);
  return details.length > 0 ? `${act}: ${details.join(', ')}` : act;
}
