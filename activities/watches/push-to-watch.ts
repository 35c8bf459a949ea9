import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Watch } from '@countersign/workflows/protocol/watch';
import type { Push, Pushed } from '@countersign/workflows/protocol/watch-views';
import { listed } from '@countersign/workflows/rules/wording';
import { type Caller, requireRight } from '../people/actor';
import { findWatch } from './find-watch';
import { pushRows } from './rounds/push-rows';

export async function pushToWatch({ db, actor }: Caller, push: Push): Promise<Pushed> {
  const { project, name, rows, base64 } = push;
  requireRight(actor, 'operate', project);
  if ((rows === undefined) === (base64 === undefined)) {
    throw new CountersignError('invalid', 'Give either `rows` or `base64`.');
  }
  const source = pushSource(await findWatch(db, push), push.source);
  const bytes = rows ? Buffer.from(JSON.stringify(rows)) : Buffer.from(base64 ?? '', 'base64');
  const key = `api/${push.key ?? crypto.randomUUID()}`;
  return db.$transaction((tx) => pushRows(tx, { project, name, source, bytes, key }));
}

function pushSource(watch: Watch, wanted: string | undefined): string {
  const names = watch.sources.filter(({ push }) => push).map(({ name }) => name);
  const found = wanted ?? (names.length === 1 ? names[0] : undefined);
  if (found && names.includes(found)) return found;
  throw new CountersignError(
    'invalid',
    names.length === 0
      ? `The Watch "${watch.name}" takes no pushed rows. Give it a source with \`push: true\`.`
      : `Name a source of "${watch.name}" that takes pushed rows: ${listed(names, 20)}.`,
  );
}
