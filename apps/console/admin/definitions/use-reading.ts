import type { Reading } from '@countersign/workflows/protocol/policy-views';
import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useApi } from '../../client/api';

const PAUSE_MS = 400;

interface State {
  /** The latest answer. It stays while the next is on its way, so that nothing flickers. */
  reading: Reading | null;
  /** Whether that answer is about the text as it stands. */
  current: boolean;
  read(text: string): Promise<Reading>;
}

/** Has the service read the text whenever typing pauses. */
export function useReading(text: string): State {
  const { mutateAsync } = useMutation(useApi().definition.read.mutationOptions());
  const [last, setLast] = useState<{ text: string; reading: Reading } | null>(null);
  useEffect(() => {
    let wanted = true;
    const timer = setTimeout(async () => {
      // Apply reads again, and reports a service that does not answer.
      const reading = await mutateAsync({ text }).catch(() => null);
      if (wanted && reading) setLast({ text, reading });
    }, PAUSE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [text, mutateAsync]);

  async function read(now: string): Promise<Reading> {
    const reading = await mutateAsync({ text: now });
    setLast({ text: now, reading });
    return reading;
  }

  return { reading: last?.reading ?? null, current: last?.text === text, read };
}
