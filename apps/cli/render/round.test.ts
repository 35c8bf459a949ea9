import { hour, onDuty, risks, watchWith } from '@countersign/test/harness/judging';
import { expect, test } from 'vitest';
import { colorsFor } from './colors';
import { renderRound } from './round';
import { renderObjects } from './watch';

const plain = colorsFor({ isTTY: false }, {});

function shown(dryRun: boolean, status: string, detail: string, explanation = null) {
  const round = onDuty(watchWith({ attention: { perDay: 2 } })).round(hour(9), risks({ a: 0.6 }));
  const executions = round.acts.map((act) => ({ act, status, detail }));
  return renderRound(
    { ...round, watch: 'risks', number: 1, total: 1, url: '', dryRun, executions, explanation },
    true,
    plain,
  );
}

test('a dry run says what it would do, and why, and calls no act unverified', () => {
  const text = shown(true, 'unverified', 'A dry run does nothing.');
  expect(text).toContain('It would send or start\n  the report on a to ops\n');
  expect(text).toContain('level_reached; reports left today: 2 → 1');
  expect(text).not.toContain('unverified');
});

test('a Round says which object each act was about', () => {
  expect(shown(false, 'confirmed', 'Delivered.')).toContain(
    'the report on a to ops: confirmed. Delivered.',
  );
});

test('an object in its cooldown does not read as a failed delivery', () => {
  const object = { object: 'a', status: 'open', level: 'notice', score: 0.6, owed: 'cooldown' };
  expect(renderObjects([object], plain)).toContain('in its cooldown');
});

test("an explanation is marked as the agent's inference, and cannot drive the terminal", () => {
  const explanation = { status: 'given', agent: 'analyst', text: 'A full disk.\u001b[2J' };
  const text = shown(false, 'confirmed', 'Delivered.', explanation);
  expect(text).toContain('Explanation (inference by analyst, not checked)\n  A full disk.');
  expect(text).not.toContain('\u001b');
});
