import type { GateRequest } from '../protocol/gate';
import { eventsOf, type Story } from './story';

/** Each raise about doubles a limit, so a rule alone could otherwise spend any amount. */
export const MOST_RAISES_BY_RULE = 3;

/** Whether a person must decide this, whatever an `allow` rule says. */
export function needsPerson(request: GateRequest, story: Story): boolean {
  if (request.kind !== 'budget') return false;
  const raises = eventsOf(story, 'gate.decided').filter(
    ({ content }) =>
      content.kind === 'budget' && content.status === 'approved' && content.rules.length > 0,
  );
  return request.scope !== undefined || raises.length >= MOST_RAISES_BY_RULE;
}
