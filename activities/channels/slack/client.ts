import type { SlackApp } from '@countersign/workflows/protocol/channel';
import type { SecretReference } from '@countersign/workflows/protocol/document';
import { messageOf } from '@countersign/workflows/protocol/errors';
import {
  type Logger,
  LogLevel,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
  type WebClientOptions,
} from '@slack/web-api';
import { type Dispatcher, fetch } from 'undici';
import { causeOf } from '../../gateway/models/upstream';
import { dispatcherTo } from '../outbound';
import { type Post, SendError } from '../post';

export interface NamedApp extends SlackApp {
  /** Its connection's. */
  name: string;
}

const ignore = (): void => {};

/** The libraries would print to the console, past the scrubber. Their errors reach us anyway. */
export const silence: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

const remedies: Record<string, string> = {
  invalid_auth: "Check the connection's tokens.",
  not_allowed_token_type: 'botToken begins xoxb-, and appToken begins xapp-.',
  missing_scope: 'Give the app chat:write, users:read and users:read.email, and install it again.',
  not_in_channel: 'Invite the app to the channel.',
  channel_not_found: "Check the channel's id, and invite the app to it.",
  users_not_found: 'Nobody in the workspace has this email address.',
};
const finalErrors = [
  'users_not_found',
  'message_not_found',
  'cant_update_message',
  'invalid_blocks',
];

/** Retries are ours, and stored: the library's would hold a lane for half an hour. */
export function clientOptions(post: Post, app: SlackApp, dispatcher: Dispatcher): WebClientOptions {
  return {
    slackApiUrl: app.url.replace(/\/?$/, '/'),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: post.timings.timeoutMs,
    fetch: (url, { body, ...init } = {}) =>
      fetch(url, { ...init, body: typeof body === 'string' ? body : undefined, dispatcher }),
  };
}

/** Runs `call` with a client for one of the app's tokens, and puts Slack's errors in plain words. */
export async function withSlack<T>(
  post: Post,
  app: NamedApp,
  reference: SecretReference,
  call: (slack: WebClient) => Promise<T>,
): Promise<T> {
  const token = await post.secrets.resolve(reference, `The connection "${app.name}"`);
  const dispatcher = dispatcherTo(app.url, post.env);
  try {
    return await call(
      new WebClient(token, { ...clientOptions(post, app, dispatcher), logger: silence }),
    );
  } catch (error) {
    throw explained(error);
  } finally {
    await dispatcher.destroy();
  }
}

export function explained(error: unknown): unknown {
  if (error instanceof WebAPIRateLimitedError) {
    return new SendError('Slack asked for a pause.', { waitMs: error.retryAfter * 1000 });
  }
  if (error instanceof WebAPIRequestError) {
    return new SendError(`Could not reach Slack: ${messageOf(causeOf(error.original))}.`);
  }
  if (!(error instanceof WebAPIPlatformError)) return error;
  const code = error.data.error;
  const message = `Slack answered ${code}. ${remedies[code] ?? ''}`.trim();
  return new SendError(message, { final: finalErrors.includes(code) });
}
