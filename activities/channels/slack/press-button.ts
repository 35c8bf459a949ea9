import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Actor } from '@countersign/workflows/rules/rights';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import type { WebClient } from '@slack/web-api';
import { z } from 'zod';
import { castVote } from '../../gates/cast-vote';
import { describeGate } from '../../gates/deciders';
import { findActorByEmail } from '../../people/actor';
import { projectThatHears } from '../announce';
import { linkBaseOf } from '../message';
import type { Post } from '../post';
import { asWritten, ButtonValue, buttonVerbs, escaped } from './card';
import { type NamedApp, withSlack } from './client';

const Press = z.object({
  type: z.literal('block_actions'),
  user: z.object({ id: z.string() }),
  container: z.object({ channel_id: z.string() }),
  actions: z.tuple([
    z.object({ action_id: z.enum(['gate.approve', 'gate.reject']), value: z.string().max(2000) }),
  ]),
});
type Press = z.infer<typeof Press>;

/** An app, and the projects whose admins have trusted it to say who is voting. */
export interface TrustedApp extends NamedApp {
  projects: string[];
}

/** Votes for whoever pressed a button, and tells them alone what came of it. */
export async function pressButton(post: Post, app: TrustedApp, payload: unknown): Promise<void> {
  const press = Press.safeParse(payload).data;
  if (!press) return;
  await withSlack(post, app, app.botToken, async (slack) => {
    const answer = await vote(post, app, slack, press).catch((err) => {
      if (err instanceof CountersignError) return `Your vote was not counted. ${err.message}`;
      post.log.warn({ err }, 'could not take a vote from Slack');
      return 'Countersign could not take your vote. Press the button again, or open the gate.';
    });
    await slack.chat.postEphemeral({
      channel: press.container.channel_id,
      user: press.user.id,
      text: escaped(visibleLine(post.secrets.scrub(answer), 1000)),
      ...asWritten,
    });
  });
}

async function vote(post: Post, app: TrustedApp, slack: WebClient, press: Press): Promise<string> {
  const { db } = post;
  const [{ action_id: action, value }] = press.actions;
  const { gate: id, digest } = readButton(value);
  const actor = await identify(post, slack, press.user.id);
  const { project } = await describeGate(db, id);
  if (!app.projects.includes(projectThatHears(project))) {
    throw new CountersignError(
      'forbidden',
      "This gate's project is not connected to this Slack app.",
    );
  }
  const verb = buttonVerbs[action];
  const caller = { db, actor, publicUrl: await linkBaseOf(post) };
  await castVote(caller, { id, digest, verb, comment: '' });
  const { status } = await describeGate(db, id);
  const standing =
    status === 'open' ? 'The gate still waits for others.' : `The gate is ${status}.`;
  return `Your vote to ${verb} was counted, as ${actor.person.email}. ${standing}`;
}

function readButton(value: string): z.infer<typeof ButtonValue> {
  try {
    return ButtonValue.parse(JSON.parse(value));
  } catch {
    throw new CountersignError(
      'invalid',
      'This button names no gate. Open the gate from its link.',
    );
  }
}

/** Asks Slack each time, and believes nothing that the press says of its user but the id. */
async function identify({ db }: Post, slack: WebClient, userId: string): Promise<Actor> {
  const refusal = (message: string): Error => new CountersignError('forbidden', message);
  const [{ team_id: team }, { user }] = await Promise.all([
    slack.auth.test(),
    slack.users.info({ user: userId }),
  ]);
  const teams = [user?.team_id, ...(user?.enterprise_user?.teams ?? [])];
  if (!user || !team || !teams.includes(team) || user.is_stranger) {
    throw refusal(
      'Only members of this Slack workspace can vote here. Open the gate from its link.',
    );
  }
  if (user.deleted || user.is_bot || user.is_app_user) {
    throw refusal("Only a person's active Slack account can vote.");
  }
  const email = user.profile?.email;
  if (!email || user.is_email_confirmed !== true) {
    throw refusal(
      'Slack gives no confirmed email address for you. Confirm yours, or ask an admin whether the app has users:read.email.',
    );
  }
  const actor = await findActorByEmail(db, email);
  if (actor) return actor;
  throw refusal(`No active Countersign user has the address ${email}. Ask an admin to add you.`);
}
