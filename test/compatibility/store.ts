// Writes stored/VERSION.tar.gz: a backup of a data folder that this release made, or the build in --cli.
import { mkdir, rm } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { goalsOn } from '../harness/goals';
import { prepareService } from '../harness/service';
import { leaveGoalsWaiting, STORED_HOME } from './waiting-goals';

const { values } = parseArgs({ options: { cli: { type: 'string' } } });
const backup = `${STORED_HOME}-backup`;

await mkdir(STORED_HOME, { mode: 0o700 });
const service = await prepareService({ home: STORED_HOME, cli: values.cli });
try {
  const { version } = await service.json(['--version']);
  await service.start();
  await leaveGoalsWaiting(goalsOn(service));
  await service.cli(['down']);
  // A backup applies no migration, so today's command can take it.
  await (await prepareService({ home: STORED_HOME })).json(['backup', backup]);
  const path = fileURLToPath(new URL(`stored/${version}.tar.gz`, import.meta.url));
  await execa('tar', [
    '-czf',
    path,
    '--owner=0',
    '--group=0',
    '--numeric-owner',
    '-C',
    backup,
    '.',
  ]);
  process.stdout.write(`Wrote ${path}\n`);
} finally {
  await service.stop();
  await rm(backup, { recursive: true, force: true });
}
