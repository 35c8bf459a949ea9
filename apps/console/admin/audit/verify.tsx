import { useMutation } from '@tanstack/react-query';
import { KeyRound, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApiClient } from '../../client/api';
import { saveFile } from '../../client/save-file';
import { KEY_FILE } from '../../receipt/proof';
import { Button } from '../../ui/button';
import { Disclosure } from '../../ui/disclosure';
import { Failure, Form, Input } from '../../ui/labelled';
import { Report } from './report';

const LONGEST_KEY = 2000;

async function publicKeyIn(file: FormDataEntryValue | null): Promise<string | undefined> {
  if (!(file instanceof File) || file.name === '') return undefined;
  const pem = file.size <= LONGEST_KEY ? await file.text() : '';
  // A private key would pass for its public half, but must never be sent anywhere.
  if (pem.includes('PUBLIC KEY') && !pem.includes('PRIVATE')) return pem;
  throw new Error(`${file.name} is not a public key in PEM form, so it was not sent.`);
}

export function Verify(): ReactNode {
  const client = useApiClient();
  const saveKey = useMutation({
    mutationFn: async () => saveFile(KEY_FILE, (await client.receipt.key.query()).pem),
  });
  const verify = useMutation({
    mutationFn: async (form: FormData) =>
      client.audit.verify.query({
        key: await publicKeyIn(form.get('key')),
        checkpoint: String(form.get('checkpoint') ?? '').trim() || undefined,
      }),
  });
  return (
    <>
      <Form
        aria-label="Verify the ledger"
        className="panel space-y-2 p-3 sm:p-4"
        onSend={(_, form) => verify.mutate(new FormData(form))}
      >
        <div className="flex items-center justify-between gap-3">
          <p className="text-sm">Check that no row was changed, removed or reordered.</p>
          <Button type="submit" variant="primary" className="shrink-0" disabled={verify.isPending}>
            <ShieldCheck />
            {verify.isPending ? 'Verifying…' : 'Verify'}
          </Button>
        </div>
        <Disclosure label="With your own key, or a checkpoint">
          <div className="grid gap-3 pb-2 sm:grid-cols-2">
            <Input
              label="Your copy of the public key"
              name="key"
              type="file"
              hint="Without it, nothing shows whose key signed the ledger."
            />
            <Input
              label="An earlier checkpoint"
              name="checkpoint"
              placeholder="sha256:…"
              autoComplete="off"
              hint="It shows a ledger that was rolled back."
            />
          </div>
          <Button size="small" onClick={() => saveKey.mutate()}>
            <KeyRound /> Download the key, to keep for later
          </Button>
        </Disclosure>
        <Failure error={verify.error ?? saveKey.error} />
      </Form>
      {verify.data && <Report report={verify.data} />}
    </>
  );
}
