import type { SecretReference } from '@countersign/workflows/protocol/document';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { SocketModeClient } from '@slack/socket-mode';
import { digestOf } from '../../ledger/digest';
import { dispatcherTo } from '../outbound';
import type { Post } from '../post';
import { readConnections } from '../read-channels';
import { clientOptions, explained, silence } from './client';
import { pressButton, type TrustedApp } from './press-button';

const longestRestMs = 60_000;

export interface SlackSockets {
  /** Opens what the connections call for, closes the rest, and opens again what was lost. */
  follow(): Promise<void>;
  close(): void;
}

interface Line {
  app: TrustedApp;
  stop: AbortController;
  state: 'up' | 'down';
  failures: number;
  retryAtMs: number;
}

interface Envelope {
  ack(): Promise<void>;
  body: unknown;
}

/** Every worker holds a socket to each app, and Slack gives each press to one of them. */
export function createSlackSockets(post: Post, onVote: () => void): SlackSockets {
  const lines = new Map<string, Line>();

  async function keep(line: Line, appToken: SecretReference): Promise<void> {
    line.state = 'up';
    try {
      await listen(post, line, appToken, onVote);
    } catch (error) {
      const restMs = Math.min(post.timings.firstRetryMs * 2 ** line.failures, longestRestMs);
      line.failures += 1;
      line.retryAtMs = Date.now() + restMs;
      const problem = messageOf(explained(error ?? 'Slack closed the socket.'));
      post.log.warn({ connection: line.app.name, problem }, "Slack's buttons are not connected");
    }
    line.state = 'down';
  }

  return {
    async follow() {
      const wanted = await wantedApps(post);
      for (const [key, line] of lines) {
        if (wanted.has(key)) continue;
        line.stop.abort();
        lines.delete(key);
      }
      for (const [key, app] of wanted) {
        const stop = new AbortController();
        const line = lines.get(key) ?? { app, stop, state: 'down', failures: 0, retryAtMs: 0 };
        line.app = app;
        lines.set(key, line);
        const isDue = line.state === 'down' && line.retryAtMs <= Date.now();
        if (isDue && app.appToken) void keep(line, app.appToken);
      }
    },
    close() {
      for (const line of lines.values()) line.stop.abort();
      lines.clear();
    },
  };
}

/** Projects that define the very same app share a socket, since a press may arrive on any. */
async function wantedApps({ db }: Post): Promise<Map<string, TrustedApp>> {
  const apps = new Map<string, TrustedApp>();
  for (const { name, project, slack } of await readConnections(db)) {
    if (!slack?.appToken) continue;
    const key = digestOf(slack);
    apps.set(key, { ...slack, name, projects: [...(apps.get(key)?.projects ?? []), project] });
  }
  return apps;
}

/** One socket's life. It resolves when a socket that was open ends, and throws if none opened. */
async function listen(
  post: Post,
  line: Line,
  reference: SecretReference,
  onVote: () => void,
): Promise<void> {
  const appToken = await post.secrets.resolve(reference, `The connection "${line.app.name}"`);
  const dispatcher = dispatcherTo(line.app.url, post.env);
  const client = new SocketModeClient({
    appToken,
    dispatcher,
    logger: silence,
    // The library's own reconnecting throws where nothing can catch it, which would end the worker.
    autoReconnectEnabled: false,
    clientPingTimeout: 15_000,
    clientOptions: clientOptions(post, line.app, dispatcher),
  });
  client.on('interactive', async ({ ack, body }: Envelope) => {
    try {
      // Slack waits three seconds for this, and the vote has an answer of its own.
      await ack();
      await pressButton(post, line.app, body);
    } catch (error) {
      post.log.warn({ problem: messageOf(error) }, 'could not answer a press of a Slack button');
    }
    onVote();
  });
  const hangUp = (): void => void client.disconnect().catch(() => {});
  const ended = new Promise((resolve) => client.once('disconnected', resolve));
  const patience = setTimeout(hangUp, 2 * post.timings.timeoutMs);
  line.stop.signal.addEventListener('abort', hangUp);
  try {
    if (line.stop.signal.aborted) return;
    await client.start();
    clearTimeout(patience);
    line.failures = 0;
    await ended;
  } finally {
    clearTimeout(patience);
    line.stop.signal.removeEventListener('abort', hangUp);
    await dispatcher.destroy();
  }
}
