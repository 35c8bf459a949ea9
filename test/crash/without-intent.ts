import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { cliPath } from '../harness/service';

const intentRecord = /await record\w*\([^;]*type: "effect\.claimed"[^;]*;/;

/** A copy of the build whose worker acts without first recording that it will. Answers its CLI. */
export async function buildWithoutIntent(): Promise<string> {
  const dist = dirname(cliPath);
  const copy = join(dist, '../.build/without-intent');
  await rm(copy, { recursive: true, force: true });
  await cp(dist, copy, { recursive: true, filter: (path) => path !== join(dist, 'console') });
  let cuts = 0;
  for (const name of (await readdir(copy)).filter((each) => each.startsWith('worker'))) {
    const code = await readFile(join(copy, name), 'utf8');
    cuts += Number(intentRecord.test(code));
    await writeFile(join(copy, name), code.replace(intentRecord, ''));
  }
  if (cuts === 0) throw new Error('The record of intent was not found in the build.');
  return join(copy, 'cli.js');
}
