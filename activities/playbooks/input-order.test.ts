import { notifying } from '@countersign/test/harness/notifying';
import { expect, it } from 'vitest';
import { showPlaybook } from './show-playbooks';

it('a stored Playbook keeps the order of its inputs, also when it is applied as it was read', async () => {
  const { admin, apply } = await notifying({});
  const inputs = { version: 'string', audience: 'string', notes: 'string' };
  const playbook = { kind: 'playbook', name: 'release', inputs, goal: { title: 'Release' } };
  await apply(playbook);
  const shown = await showPlaybook(admin, { project: 'default', name: 'release' });
  expect(shown.inputs.map(({ name }) => name)).toEqual(['version', 'audience', 'notes']);
  expect(await apply(playbook)).toMatchObject([{ change: 'unchanged' }]);
  expect(await apply(shown.definition)).toMatchObject([{ change: 'unchanged' }]);
});
