import type { Envelope } from '@countersign/workflows/protocol/receipt';
import { useQuery } from '@tanstack/react-query';
import { Download, KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { saveFile } from '../client/save-file';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Section } from '../ui/page';

export const KEY_FILE = 'countersign-key.pem';

export function Downloads({
  envelope,
  fileName,
}: {
  envelope: Envelope;
  fileName: string;
}): ReactNode {
  const { data: key } = useQuery(
    useApi().receipt.key.queryOptions(undefined, { meta: { immutable: true } }),
  );
  return (
    <>
      <Button variant="primary" onClick={() => saveFile(fileName, `${JSON.stringify(envelope)}\n`)}>
        <Download />
        Download the Receipt
      </Button>
      <Button
        aria-label="Download the public key"
        disabled={!key}
        onClick={() => key && saveFile(KEY_FILE, key.pem)}
      >
        <KeyRound />
        Public key
      </Button>
    </>
  );
}

export function VerifyOffline({ fileName }: { fileName: string }): ReactNode {
  return (
    <Section title="Verify it yourself">
      <p className="text-muted text-sm">
        Download the Receipt and the public key, and run this. It needs no service and no network.
        The proof is only as good as the key, so keep your own copy of that. The file is an in-toto
        Statement in a DSSE envelope, signed with Ed25519.
      </p>
      <Command>{`countersign receipt verify ${fileName} --key ${KEY_FILE}`}</Command>
    </Section>
  );
}
