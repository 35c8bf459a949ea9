import { durationMs } from '@countersign/workflows/protocol/duration';
import { messageOf } from '@countersign/workflows/protocol/errors';
import { kindOfSource, type Source } from '@countersign/workflows/protocol/source';
import { type Complaint, complain } from '../documents/problem';
import { summaryOf } from '../expressions/expression';
import { isEncoding } from './formats/decode';
import { compilePaging } from './http/read-page';
import { compileMapping } from './records/mapping';
import { fillWindow } from './window';

const LONGEST_TIMEOUT = '10m';

const anyWindow = { from: null, to: new Date(0).toISOString() };

/** What is wrong with a source that fits its schema. It needs no service. */
export function checkSource(source: Source): Complaint[] {
  return [checkRecord, checkRequest, checkCommand, checkOptions].flatMap((check) => check(source));
}

function checkRecord({ record, lookup, feed, push }: Source): Complaint[] {
  if (lookup) {
    return [
      ...complain(['record'], record && 'A lookup gives no records. Remove `record`, or `lookup`'),
      ...complain(
        ['lookup'],
        push &&
          'Pushed rows last for one Round, so they cannot be a lookup. Use a `file`, `http` or `command`',
      ),
    ];
  }
  if (!record)
    return complain(
      ['record'],
      !feed &&
        'Say what each row is about, as in `record: { object: row.id }`, or add `lookup: true`',
    );
  return Object.entries(record).flatMap(([field, cel]) =>
    complain(['record', field], checkCel(cel, compileMapping, 'row.FIELD')),
  );
}

function checkRequest({ http, feed }: Source): Complaint[] {
  if (typeof feed === 'string') return complain(['feed'], checkAddress(feed));
  const [request, kind] = [http ?? feed, http ? 'http' : 'feed'];
  if (!request) return [];
  return [
    ...complain([kind, 'url'], checkAddress(request.url)),
    ...Object.entries(request.headers).flatMap(([name, value]) =>
      complain([kind, 'headers', name], checkHeader(name, value)),
    ),
    ...(['items', 'next', 'total'] as const).flatMap((field) =>
      complain(
        [kind, field],
        checkCel(http?.[field], compilePaging, 'body.FIELD, headers["NAME"] and page'),
      ),
    ),
  ];
}

function checkCommand(source: Source): Complaint[] {
  const { command, env = {} } = source;
  if (!command) {
    const message = `Only a \`command\` takes this, and this source is \`${kindOfSource(source)}\`. Remove it`;
    return (['env', 'network', 'mounts'] as const).flatMap((field) =>
      complain([field], source[field] && message),
    );
  }
  const splices = [command].flat().some((word) => word.includes('${{'));
  return [
    ...complain(
      ['command'],
      splices &&
        'Nothing is spliced into a command. Read $WINDOW_FROM and $WINDOW_TO, or set a variable under `env`',
    ),
    ...Object.entries(env).flatMap(([name, value]) =>
      complain(['env', name], checkTemplate(value)),
    ),
  ];
}

function checkOptions({ file, encoding, timeout }: Source): Complaint[] {
  return [
    ...complain(
      ['file'],
      /^https?:\/\//i.test(file ?? '') && 'This is an address. Write `http: { url: … }`, or `feed`',
    ),
    ...complain(
      ['encoding'],
      encoding &&
        !isEncoding(encoding) &&
        'There is no such encoding. Give one such as windows-1250, gb18030 or shift_jis',
    ),
    ...complain(
      ['timeout'],
      timeout &&
        durationMs(timeout) > durationMs(LONGEST_TIMEOUT) &&
        `Give at most ${LONGEST_TIMEOUT}`,
    ),
  ];
}

function checkCel(
  cel: string | undefined,
  compile: (cel: string) => unknown,
  variables: string,
): string | null {
  if (cel?.startsWith('${{')) return 'This is CEL already. Take away the ${{ }} around it';
  try {
    if (cel !== undefined) compile(cel);
    return null;
  } catch (error) {
    return `${summaryOf(error)}. This is CEL, over ${variables}. Put text in quotes of its own, as in '"text"'`;
  }
}

function checkAddress(url: string): string | null {
  if (/^[^/]*\/\/[^/?]*\$\{\{/.test(url))
    return 'The host is fixed. Use the window in the path or the query';
  return (
    checkTemplate(url) ??
    (URL.canParse(url) ? null : 'This is not an address. Check its host and port')
  );
}

function checkHeader(name: string, value: unknown): string | null {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    return "A header's name has only letters, digits and dashes";
  if (typeof value === 'string' && /[^\t -~]/.test(value))
    return "A header's value is one line of ASCII";
  return checkTemplate(value);
}

function checkTemplate(value: unknown): string | null {
  try {
    if (typeof value === 'string') fillWindow(value, anyWindow);
    return null;
  } catch (error) {
    return messageOf(error).replace(/\.$/, '');
  }
}
