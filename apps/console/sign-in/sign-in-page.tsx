'use client';

import { useMutation } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useRef } from 'react';
import { explain, statusOf, useApi } from '../client/api';
import { recall, remember } from '../client/storage';
import { Logo } from '../shell/logo';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Notice } from '../ui/notice';
import { PageTitle } from '../ui/page';
import { ownPath } from './destination';

const DESTINATION_KEY = 'destination';

interface Props {
  code: string | null;
  next: string | null;
  signedIn: boolean;
}

function goOn(destination: string | null): void {
  const path = destination ?? ownPath(recall(DESTINATION_KEY)) ?? '/';
  remember(DESTINATION_KEY, '');
  location.replace(path);
}

/** Opening the link changes nothing, since mail scanners open links. A script spends the code. */
export function SignInPage({ code, next, signedIn }: Props): ReactNode {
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

  const needsLink = !signedIn && (!code || error !== null);
  useEffect(() => {
    if (!needsLink) return;
    // The fresh link usually opens in another tab. Coming back to this one should find it signed in.
    const check = (): void => router.refresh();
    window.addEventListener('focus', check);
    return () => window.removeEventListener('focus', check);
  }, [needsLink, router]);

  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-5 pb-24">
      <PageTitle>Sign in</PageTitle>
      <Logo className="size-9" />
      <h1 className="font-semibold text-2xl tracking-tight">Sign in to Countersign</h1>
      {error && (
        <Notice tone="bad" role="alert">
          {explain(error)}
        </Notice>
      )}
      {code && error && (statusOf(error) ?? 500) >= 500 && (
        <Button onClick={() => signIn({ code })}>Try this link again</Button>
      )}
      {needsLink ? (
        <>
          <p className="text-muted">
            Run this where Countersign is installed, and open the link that it prints.
          </p>
          <Command>countersign link</Command>
          <p className="text-muted text-sm">
            A link works once.
            {destination && ' In this browser, it will bring you to the page that you asked for.'}
          </p>
        </>
      ) : (
        <p role="status" className="text-muted">
          Signing you in…
        </p>
      )}
      <noscript>The console needs JavaScript.</noscript>
    </main>
  );
}
