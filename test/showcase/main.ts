// A service of its own, filled by really running Goals. It is removed when you interrupt it.
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import { startService } from '../harness/service';
import { openShowcase } from './fill';

const { values } = parseArgs({ options: { goals: { type: 'string', default: '300' } } });
const goals = Number(values.goals);
if (!Number.isInteger(goals) || goals < 0) throw new Error('--goals takes a whole number.');
const waiting = Math.min(goals, 25);

const service = await startService({ ownServers: true });
try {
  const showcase = await openShowcase(service);
  console.log(`COUNTERSIGN_HOME=${service.home}\n${(await service.json(['link'])).link}`);
  const interrupted = once(process, 'SIGINT');
  const filled = showcase.fill({ waiting, closed: goals - waiting }).then(() => {
    console.log(`${goals} Goals have run. Press Ctrl-C to end.`);
    return interrupted;
  });
  await Promise.race([filled, interrupted]);
  await showcase.close();
} finally {
  await service.stop();
}
process.exit(0);
