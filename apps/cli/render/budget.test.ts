import { expect, it } from 'vitest';
import { resumeCommand } from './budget';

it.each([
  ['organization', null, 'countersign resume'],
  ['project:shop', 'shop', 'countersign resume project:shop'],
  ['playbook:nightly', 'default', 'countersign resume playbook:nightly'],
  ['playbook:nightly', 'shop', 'countersign resume playbook:nightly --project shop'],
  ['watch:rooms', 'shop', 'countersign resume watch:rooms --project shop'],
  ['agent:coder', 'shop', 'countersign resume agent:coder --project shop'],
])('names the command that lifts a pause of %s in %s', (scope, project, command) => {
  expect(resumeCommand({ scope, project })).toBe(command);
});
