import { z } from 'zod';
import { documentHeader, SecretReference, VariableName } from './document';
import { Duration } from './duration';
import { NoticeType } from './notice';
import { Name, Text } from './primitives';

const address = String.raw`[^\s@<>,;:"()[\]\\]+@[^\s@<>,;:"()[\]\\]+`;

export const EmailAddress = Text.max(254).regex(
  new RegExp(`^${address}$`),
  'Give one email address, such as ops@example.com',
);

const Sender = Text.max(320).regex(
  new RegExp(String.raw`^(?:${address}|[^\r\n<>,;@]+ <${address}>)$`),
  'Give one address, as countersign@example.com or Countersign <countersign@example.com>',
);

export function isLoopbackHost(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

const Smtp = z
  .strictObject({
    host: z.string().regex(/^[A-Za-z0-9.:-]{1,253}$/, 'Give a host name, with no scheme or path'),
    port: z.int().min(1).max(65_535).default(587),
    tls: z
      .enum(['starttls', 'implicit', 'none'])
      .optional()
      .describe('Left out: implicit on port 465, none on loopback, and otherwise starttls'),
    user: Text.min(1).optional(),
    password: SecretReference.optional(),
    from: Sender,
  })
  .superRefine((smtp, context) => {
    const complain = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (smtp.user && !smtp.password) complain('password', 'Add `password: { env: NAME }`');
    if (smtp.password && !smtp.user) complain('user', 'Add the `user` whose password this is');
    if (smtp.password && smtp.tls === 'none' && !isLoopbackHost(smtp.host)) {
      complain('tls', 'A password is never sent unencrypted. Use starttls or implicit');
    }
  });
export type Smtp = z.infer<typeof Smtp>;

/** Whoever answers at this address says who pressed a button, so it cannot be just any server. */
function isSlackApi(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, hostname, username, password } = new URL(url);
  if (username || password) return false;
  return (
    isLoopbackHost(hostname) || (protocol === 'https:' && /^slack(?:-gov)?\.com$/.test(hostname))
  );
}

const SlackApp = z.strictObject({
  botToken: SecretReference.describe('The token that begins xoxb-'),
  appToken: SecretReference.optional().describe(
    'The token that begins xapp-, for Socket Mode. Left out: cards have a link and no buttons',
  ),
  url: z
    .url({ protocol: /^https?$/ })
    .refine(
      isSlackApi,
      'Give https://slack.com/api/, https://slack-gov.com/api/, or a loopback address',
    )
    .default('https://slack.com/api/'),
});
export type SlackApp = z.infer<typeof SlackApp>;

/** An address that a secret is sent to. */
const GuardedUrl = z
  .url({ protocol: /^https?$/, error: 'Give an https address', abort: true })
  .refine((url) => !/^[^/]*\/\/[^/]*@|[?#]/.test(url), 'Give it with no user, password or query')
  .refine(
    (url) => /^https:/i.test(url) || isLoopbackHost(new URL(url).hostname),
    'A secret is never sent unencrypted. Use https',
  );

const GitHub = z.strictObject({
  url: GuardedUrl.default('https://api.github.com').describe(
    'Its API. For Enterprise Server: https://HOST/api/v3',
  ),
  token: SecretReference,
});
export type GitHub = z.infer<typeof GitHub>;

const GitLogin = z.strictObject({
  url: GuardedUrl.describe('The login is for the repositories at or under this address'),
  user: z
    .string()
    .regex(/^[^\s:]{1,200}$/, 'Give a user name with no colon or space')
    .default('git'),
  token: SecretReference.describe('A token or a password'),
});

const SetupEnv = z
  .record(VariableName, SecretReference)
  .refine((env) => Object.keys(env).length > 0, 'Name a variable: NPM_TOKEN: { env: NPM_TOKEN }');

const HttpEndpoint = z.strictObject({
  url: GuardedUrl.describe('The Goal may ask for this address and those below it'),
  headers: z
    .record(z.string().regex(/^[\w-]{1,100}$/, "Give a header's name"), SecretReference)
    .default({})
    .describe('Each secret is the whole value, as `Bearer …`'),
});
export type HttpEndpoint = z.infer<typeof HttpEndpoint>;

const sorts = ['github', 'git', 'setupEnv', 'http', 'smtp', 'slack'] as const;

/** Credentials that the service uses and agents never see. */
export const Connection = z
  .strictObject({
    kind: z.literal('connection'),
    ...documentHeader,
    name: Name,
    github: GitHub.optional(),
    git: GitLogin.optional(),
    setupEnv: SetupEnv.optional().describe("Variables that only a Goal's setup sees"),
    http: HttpEndpoint.optional(),
    smtp: Smtp.optional(),
    slack: SlackApp.optional(),
  })
  .refine(
    (connection) => sorts.filter((sort) => connection[sort]).length === 1,
    'Give exactly one of `github`, `git`, `setupEnv`, `http`, `smtp` and `slack`',
  );
export type Connection = z.infer<typeof Connection>;

export const Medium = z.enum(['email', 'slack', 'webhook']);
export type Medium = z.infer<typeof Medium>;

const Webhook = z.strictObject({
  url: z
    .url({ protocol: /^https?$/, error: 'Give an http or https address' })
    .refine((url) => !/^[^/]*\/\/[^/]*@/.test(url), 'Leave the password out of the address'),
  secret: SecretReference,
});
export type Webhook = z.infer<typeof Webhook>;

const forPeople = {
  connection: Name.optional().describe("Left out: the project's only one of that sort"),
  interval: Duration.optional().describe(
    'The least time between two messages to one recipient. Left out: 1m',
  ),
};

/** Where a project's notices go. */
export const Channel = z
  .strictObject({
    kind: z.literal('channel'),
    ...documentHeader,
    name: Name,
    webhook: Webhook.optional(),
    email: z
      .strictObject({
        ...forPeople,
        to: z
          .array(EmailAddress)
          .min(1)
          .max(50)
          .optional()
          .describe('Left out: the people whom each notice concerns'),
      })
      .optional(),
    slack: z
      .strictObject({
        ...forPeople,
        channel: z
          .string({ error: 'Put the name in quotes, since # begins a comment: "#approvals"' })
          .regex(/^#?[\p{L}\p{N}._-]{1,80}$/u, 'Give a channel\'s id, or its name as "#approvals"')
          .optional()
          .describe('Left out: a direct message to the people whom each notice concerns'),
      })
      .optional(),
    events: z
      .array(NoticeType)
      .min(1)
      .optional()
      .describe('Left out: all for a webhook, and all but gate.decided for people'),
  })
  .refine(
    (channel) => Medium.options.filter((medium) => channel[medium]).length === 1,
    'Give exactly one of `webhook`, `email` and `slack`. With no settings of its own, write `email: {}`',
  );
export type Channel = z.infer<typeof Channel>;

export function mediumOf(channel: Channel): Medium {
  if (channel.webhook) return 'webhook';
  return channel.email ? 'email' : 'slack';
}

export function eventsOf(channel: Channel): NoticeType[] {
  return (
    channel.events ??
    NoticeType.options.filter((type) => channel.webhook || type !== 'gate.decided')
  );
}
