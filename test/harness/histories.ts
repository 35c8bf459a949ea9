import { writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';

export const historiesFolder = new URL('../system/histories/', import.meta.url);

/** With COUNTERSIGN_RECORD_HISTORIES=NAME, keeps every workflow's history for the replay test. */
export async function recordHistories(
  client,
  suffix = '',
  name = process.env.COUNTERSIGN_RECORD_HISTORIES,
) {
  if (!name) return;
  const runs = [];
  for await (const run of client.workflow.list().intoHistories()) runs.push(run);
  await writeFile(new URL(`${name}${suffix}.json.gz`, historiesFolder), gzipSync(recordOf(runs)));
}

/** The histories as JSON, less what they say of the machine that they ran on. */
function recordOf(runs) {
  const plain = runs.map(({ workflowId, history }) => ({
    workflowId,
    history: JSON.parse(historyToJSON(history)),
  }));
  return JSON.stringify(plain, (key, value) => {
    if (key === 'identity' || key === 'stackTrace') return undefined;
    if (key === 'name' && /^\d+@/.test(value)) return 'sticky';
    if (key !== 'data' || typeof value !== 'string') return value;
    const payload = Buffer.from(value, 'base64').toString();
    return Buffer.from(payload.replace(/\/\S*countersign-repository-\w+/g, '/repository')).toString(
      'base64',
    );
  });
}
