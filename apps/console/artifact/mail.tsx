import type { Step } from '@countersign/workflows/protocol/effect';
import { plural } from '@countersign/workflows/rules/wording';
import { Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { Markdown } from '../ui/markdown';
import { Path, Untrusted } from '../ui/untrusted';

interface Mail {
  subject: string;
  headers: [name: string, value: string][];
  text: string;
  /** Whether the text is Markdown, and goes with its rendering. */
  rendered: boolean;
  attachments: { path: string; bytes: number }[];
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}

function isAttachment(value: unknown): value is Mail['attachments'][number] {
  return typeof value === 'object' && value !== null && 'path' in value && 'bytes' in value;
}

/** The mail that a step sends. `null` for any other step, and while a part of it is not yet known. */
export function mailOf({ capability, input }: Step): Mail | null {
  if (
    capability !== 'email.send' ||
    typeof input !== 'object' ||
    input === null ||
    Array.isArray(input)
  )
    return null;
  const { from, to, cc = [], subject, text, html, attachments = [] } = input;
  const [recipients, copies, files] = [[to].flat(), [cc].flat(), [attachments].flat()];
  if (!isText(from) || !isText(subject) || !isText(text)) return null;
  if (!recipients.every(isText) || !copies.every(isText) || !files.every(isAttachment)) return null;
  const headers: Mail['headers'] = [
    ['From', from],
    ['To', recipients.join(', ')],
  ];
  if (copies.length > 0) headers.push(['Cc', copies.join(', ')]);
  return { subject, headers, text, rendered: html !== undefined, attachments: files };
}

/** As a mail program would show it, with nothing shortened. */
export function MailView({ mail }: { mail: Mail }): ReactNode {
  return (
    <article
      aria-label="The mail"
      className="divide-y rounded-md border bg-panel *:px-3 *:py-2.5 sm:*:px-4"
    >
      <div className="space-y-1.5">
        <p className="font-semibold text-[1rem]/6">
          <Untrusted>{mail.subject}</Untrusted>
        </p>
        <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3">
          {mail.headers.map(([name, value]) => (
            <div key={name} className="contents">
              <dt className="whitespace-nowrap text-muted">{name}</dt>
              <dd>
                <Untrusted>{value}</Untrusted>
              </dd>
            </div>
          ))}
        </dl>
      </div>
      <div className="text-base">
        {mail.rendered ? (
          <Markdown>{mail.text}</Markdown>
        ) : (
          <p className="whitespace-pre-wrap">
            <Untrusted>{mail.text}</Untrusted>
          </p>
        )}
      </div>
      {mail.attachments.length > 0 && (
        <ul aria-label="Attachments" className="flex flex-wrap gap-2">
          {mail.attachments.map(({ path, bytes }) => (
            <li
              key={path}
              className="flex items-center gap-1.5 rounded-md border bg-sunken px-2 py-1"
            >
              <Paperclip className="size-3.5 shrink-0 text-muted" />
              <Path>{path}</Path>
              <span className="shrink-0 text-muted text-xs">{plural(bytes, 'byte')}</span>
            </li>
          ))}
        </ul>
      )}
    </article>
  );
}
