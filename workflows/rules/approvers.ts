import { Role } from '../protocol/primitives';
import type { Ask } from '../protocol/verdict';
import { type Actor, EVERY_PROJECT, whyNot } from './rights';

/** Who may decide one gate. */
export interface Panel {
  project: string;
  requesterId: string;
  /** Whoever minted the token that asked could have used it, and so counts as a requester too. */
  minterId?: string;
  asks: Ask[];
}

/** The asks, with more approvers in those at the positions that have escalated. */
export function widened(asks: Ask[], escalated: number[]): Ask[] {
  return asks.map((ask, position) =>
    ask.escalate && escalated.includes(position)
      ? { ...ask, approvers: [...new Set([...ask.approvers, ...ask.escalate.to])] }
      : ask,
  );
}

/** The positions of the asks that the actor's vote could count for. */
export function asksOpenTo(
  actor: Actor,
  { project, requesterId, minterId, asks }: Panel,
): number[] {
  if (whyNot(actor, 'vote', project)) return [];
  const isRequester = [requesterId, minterId].includes(actor.person.id);
  return asks.flatMap((ask, position) =>
    isNamed(actor, ask, project) && (ask.selfApproval || !isRequester) ? [position] : [],
  );
}

/** Why the actor's vote could count for no ask; `null` if it could. */
export function whyNoAsk(actor: Actor, panel: Panel): string | null {
  if (asksOpenTo(actor, panel).length > 0) return null;
  const lacksRight = whyNot(actor, 'vote', panel.project);
  if (lacksRight) return lacksRight;
  const own = panel.asks.find((ask) => isNamed(actor, ask, panel.project));
  if (own) {
    const rule = own.policy ? `the rule "${own.rule}" does` : 'the settings do';
    const asked = actor.person.id === panel.requesterId ? 'You' : 'A token that you minted';
    return `${asked} asked for this, and ${rule} not allow self-approval. Someone else must decide it.`;
  }
  const wanted = panel.asks.map((ask) => `"${ask.rule}" asks ${ask.approvers.join(' or ')}`);
  return `You are not among this gate's approvers: ${wanted.join('; ')}.`;
}

function isNamed({ person, roles }: Actor, ask: Ask, project: string): boolean {
  const ladder: string[] = Role.options;
  const rank = (role: string): number => ladder.indexOf(role);
  return ask.approvers.some((approver) => {
    const name = approver.slice(approver.indexOf(':') + 1);
    if (approver.startsWith('user:')) return name.toLowerCase() === person.email.toLowerCase();
    if (approver.startsWith('group:')) return person.groups.includes(name);
    if (!approver.startsWith('role:') || rank(name) === -1) return false;
    return roles.some(
      (held) => [project, EVERY_PROJECT].includes(held.project) && rank(held.role) >= rank(name),
    );
  });
}
