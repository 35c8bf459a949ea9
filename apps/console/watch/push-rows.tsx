import { limits } from '@countersign/workflows/protocol/limits';
import type { WatchView } from '@countersign/workflows/protocol/watch-views';
import { Upload } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useApiClient } from '../client/api';
import { base64Of } from '../client/base64';
import { newKey } from '../client/new-key';
import { roundPath } from '../pipeline/addresses';
import { Button } from '../ui/button';
import { Confirm } from '../ui/confirm';
import { Input, Select } from '../ui/labelled';

/** Gives a file's rows to a `push` source, and opens the Round that takes them. */
export function PushRows({ watch: { project, name, sources } }: { watch: WatchView }): ReactNode {
  const client = useApiClient();
  const router = useRouter();
  const names = sources.filter(({ kind }) => kind === 'push').map((source) => source.name);
  const [source, setSource] = useState(names[0]);
  const [chosen, setChosen] = useState<{ file?: File; key?: string }>({});
  if (names.length === 0) return null;

  async function push(): Promise<void> {
    const { file, key } = chosen;
    if (!file) throw new Error('Choose a file first.');
    if (file.size > limits.artifactBytes) throw new Error(`${file.name} is larger than 50 MB.`);
    const base64 = await base64Of(file);
    const { round } = await client.watch.push.mutate({ project, name, source, key, base64 });
    router.push(roundPath(round));
  }

  const fields = (
    <>
      <Input
        label="Rows"
        type="file"
        hint="CSV, TSV, JSON or JSON Lines"
        onChange={({ target }) => setChosen({ file: target.files?.[0], key: newKey() })}
      />
      {names.length > 1 && (
        <Select label="Source" value={source} onChange={({ target }) => setSource(target.value)}>
          {names.map((each) => (
            <option key={each}>{each}</option>
          ))}
        </Select>
      )}
    </>
  );
  return (
    <Confirm
      trigger={
        <Button onClick={() => setChosen({})}>
          <Upload /> Push rows
        </Button>
      }
      title={`Push rows to ${name}?`}
      label="Push them and hold a Round"
      variant="primary"
      act={push}
      fields={fields}
    >
      A Round judges them, and reports and acts as the Watch says.
    </Confirm>
  );
}
