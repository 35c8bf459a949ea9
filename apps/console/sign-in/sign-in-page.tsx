'use client';

import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { statusOf, useApi } from '../client/api';
import { recall, remember } from '../client/storage';
import { Button } from '../ui/button';
import { Failure } from '../ui/labelled';
import { ownPath } from './destination';
import { Frame } from './frame';
import { type Problem, problemText } from './problems';
import { type IdentityProvider, WaysIn } from './ways-in';

const DESTINATION_KEY = 'destination';

interface Props {
  code: string | null;
  next: string | null;
  problem: Problem | null;
  provider: IdentityProvider | null;
  signedIn: boolean;
}

function goOn(destination: string | null): void {
  const path = destination ?? ownPath(recall(DESTINATION_KEY)) ?? '/';
  remember(DESTINATION_KEY, '');
  location.replace(path);
}

/** Opening the link changes nothing, since mail scanners open links. A script spends the code. */
export function SignInPage({ code, next, problem, provider, signedIn }: Props): ReactNode {
  const router = useRouter();
  const destination = next === '/' ? null : ownPath(next);
  const { mutate: signIn, error } = useMutation(
    useApi().auth.signIn.mutationOptions({ onSuccess: () => goOn(destination) }),
  );
  const sent = useRef(false);

  useEffect(() => {
    if (signedIn) return goOn(destination);
    if (destination) remember(DESTINATION_KEY, destination);
    if (code && !sent.current) signIn({ code });
    sent.current = true;
  }, [code, destination, signedIn, signIn]);

  const needsWayIn = !signedIn && (!code || error !== null);
  useEffect(() => {
    if (!needsWayIn) return;
    // The fresh link usually opens in another tab. Coming back to this one should find it signed in.
    const check = (): void => router.refresh();
    window.addEventListener('focus', check);
    return () => window.removeEventListener('focus', check);
  }, [needsWayIn, router]);

  return (
    <Frame title="Sign in" heading="Sign in to Countersign">
      {needsWayIn && destination?.startsWith('/gates/') && (
        <p className="text-muted">You will go on to the gate. Signing in decides nothing.</p>
      )}
      <Failure error={error ?? (problem && problemText[problem])} />
      {code && error && (statusOf(error) ?? 500) >= 500 && (
        <Button onClick={() => signIn({ code })}>Try this link again</Button>
      )}
      {needsWayIn ? (
        <WaysIn
          provider={provider}
          destination={destination}
          onSignedIn={() => goOn(destination)}
        />
      ) : (
        <p role="status" className="text-muted">
          Signing you in…
        </p>
      )}
    </Frame>
  );
}
