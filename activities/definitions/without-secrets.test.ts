import { Watch } from '@countersign/workflows/protocol/watch';
import { expect, it } from 'vitest';
import { watchWithoutSecrets } from './without-secrets';

it.each([
  ['curl -H "key: hush"', 'curl'],
  [['curl', 'hush'], 'curl'],
  ['TOKEN=hush curl', 'sh'],
])('shows only the program of the command %j', (command, program) => {
  const sources = [{ name: 'list', command, record: { object: 'row.id' } }];
  const watch = Watch.parse({ kind: 'watch', name: 'w', sources, levels: { notice: 0 } });
  expect(watchWithoutSecrets(watch).sources[0].command).toEqual([program]);
});
