import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer } from 'ws';
import { until } from './until';

// A stand-in for Slack's Web API and Socket Mode, written from docs.slack.dev. It is not Slack.

export const slackTokens = { bot: 'xoxb-planted-bot-token', app: 'xapp-planted-app-token' };
const team = 'T0HOME';

export type SlackMessage = ReturnType<typeof messageOf>;

function messageOf(form: Record<string, string>, channel: string, ts: string) {
  const blocks = JSON.parse(form.blocks ?? '[]');
  const buttons = blocks.flatMap((block) => (block.type === 'actions' ? block.elements : []));
  return { channel, ts, text: form.text ?? '', blocks, buttons, form };
}

/** Block Kit's limits on a message. */
function breaksLimits({ blocks, buttons }: SlackMessage): boolean {
  return (
    blocks.length > 50 ||
    blocks.some(({ text }) => text && (text.text.length === 0 || text.text.length > 3000)) ||
    buttons.some(({ text, value }) => text.text.length > 75 || value.length > 2000)
  );
}

/** Whom Slack would alert: what is in angle brackets, and bare names where parsing is left on. */
export function mentionsIn({ text, blocks, form }: SlackMessage, isUpdate = false): string[] {
  const parses =
    (form.parse ?? (isUpdate ? 'client' : 'none')) !== 'none' || form.link_names === 'true';
  const markup = blocks
    .flatMap((block) => [block.text, ...(block.elements ?? [])])
    .filter((part) => part?.type === 'mrkdwn');
  return [{ text, verbatim: !parses }, ...markup].flatMap(
    (part) => part.text.match(part.verbatim ? /<[!@][^>]+>/g : /<[!@][^>]+>|@\w+/g) ?? [],
  );
}

export async function startSlack() {
  const users: { id: string; profile: { email: string } }[] = [];
  const messages: SlackMessage[] = [];
  const whispers: { user: string; text: string }[] = [];
  const acknowledged = new Set<string>();
  const state = { rateLimited: 0, calls: [] as string[] };
  const found = (user, error: string) => (user ? { user } : { error });

  const methods = {
    'apps.connections.open': () => ({ url: `ws://${host()}/link?ticket=${randomUUID()}` }),
    'auth.test': () => ({ team_id: team, user_id: 'U0BOT', bot_id: 'B0BOT' }),
    'users.info': ({ user }) =>
      found(
        users.find(({ id }) => id === user),
        'user_not_found',
      ),
    'users.lookupByEmail': ({ email }) =>
      found(
        users.find(({ profile }) => profile.email === email),
        'users_not_found',
      ),
    'chat.postMessage'(form) {
      const isUser = users.some(({ id }) => id === form.channel);
      if (!isUser && !['#approvals', 'C0APPROVALS'].includes(form.channel)) {
        return { error: 'channel_not_found' };
      }
      const channel = isUser ? `D${form.channel}` : 'C0APPROVALS';
      const message = messageOf(
        form,
        channel,
        `1700000000.${String(messages.length).padStart(6, '0')}`,
      );
      if (breaksLimits(message)) return { error: 'invalid_blocks' };
      messages.push(message);
      return { channel, ts: message.ts };
    },
    'chat.update'(form) {
      const index = messages.findIndex(
        ({ channel, ts }) => channel === form.channel && ts === form.ts,
      );
      if (index < 0) return { error: 'message_not_found' };
      const message = messageOf(form, form.channel, form.ts);
      if (breaksLimits(message)) return { error: 'invalid_blocks' };
      messages[index] = message;
      return { channel: form.channel, ts: form.ts };
    },
    'chat.postEphemeral'({ user, text }) {
      whispers.push({ user, text });
      return { message_ts: '1700000001.000000' };
    },
  };

  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const method = request.url?.replace('/api/', '') ?? '';
    state.calls.push(method);
    if (method === 'chat.postMessage' && state.rateLimited-- > 0) {
      response.writeHead(429, { 'retry-after': '30' }).end();
      return;
    }
    const token = method === 'apps.connections.open' ? slackTokens.app : slackTokens.bot;
    const answer =
      request.headers.authorization === `Bearer ${token}`
        ? (methods[method]?.(Object.fromEntries(new URLSearchParams(body))) ?? {
            error: 'unknown_method',
          })
        : { error: 'invalid_auth' };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ ok: !answer.error, ...answer }));
  });
  const host = () => `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const sockets = new WebSocketServer({ server });
  sockets.on('connection', (socket) => {
    socket.on('message', (data) => acknowledged.add(JSON.parse(String(data)).envelope_id));
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.clients.size }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://${host()}/api/`,
    messages,
    /** Ephemeral messages. */
    whispers,
    state,
    sockets: () => [...sockets.clients].filter((socket) => socket.readyState === socket.OPEN),

    /** Adds a full member with a confirmed address, unless `more` says otherwise. */
    addUser(email: string, more = {}): string {
      const member = { team_id: team, deleted: false, is_bot: false, is_email_confirmed: true };
      const user = { id: `U${users.length}`, ...member, profile: { email }, ...more };
      users.push(user);
      return user.id;
    },

    /** Presses a button of a message as it was once seen, and answers what that user is then told. */
    async press(user: string, message: SlackMessage, button): Promise<string> {
      const socket = await until('a Socket Mode connection', () => this.sockets()[0]);
      const [envelope, before] = [randomUUID(), whispers.length];
      const payload = {
        type: 'block_actions',
        team: { id: team },
        user: { id: user, team_id: team },
        channel: { id: message.channel },
        container: { type: 'message', channel_id: message.channel, message_ts: message.ts },
        actions: [{ ...button, block_id: 'b', action_ts: '1700000002.000000' }],
      };
      socket.send(JSON.stringify({ type: 'interactive', envelope_id: envelope, payload }));
      await until('the acknowledgement', () => acknowledged.has(envelope));
      const told = () => whispers.slice(before).find((whisper) => whisper.user === user);
      return (await until('an answer to the press', told)).text;
    },

    stop() {
      for (const socket of sockets.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}
