import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useApi } from '../client/api';
import { Button } from '../ui/button';
import { Command } from '../ui/command';
import { Failure, Form, Input } from '../ui/labelled';

export interface IdentityProvider {
  label?: string;
  url: string;
}

interface Props {
  provider: IdentityProvider | null;
  destination: string | null;
  onSignedIn(): void;
}

export function WaysIn({ provider, destination, onSignedIn }: Props): ReactNode {
  const signIn = useMutation(
    useApi().auth.signInWithPassword.mutationOptions({ onSuccess: onSignedIn }),
  );
  const query = new URLSearchParams({ next: destination ?? '/' });
  return (
    <>
      {provider && (
        <Button
          variant="primary"
          size="large"
          onClick={() => location.assign(`${provider.url}?${query}`)}
        >
          Continue with {provider.label ?? 'single sign-on'}
        </Button>
      )}
      <Form
        className={`flex flex-col gap-3 ${provider ? 'border-t pt-5' : ''}`}
        onSend={(field) => signIn.mutate({ email: field('email'), password: field('password') })}
      >
        <Input label="Email" name="email" type="email" autoComplete="username" required />
        <Input
          label="Password"
          name="password"
          type="password"
          autoComplete="current-password"
          required
        />
        <Failure error={signIn.error} />
        <Button
          type="submit"
          size="large"
          variant={provider ? 'plain' : 'primary'}
          disabled={signIn.isPending}
        >
          Sign in
        </Button>
      </Form>
      <div className="space-y-2 border-t pt-5 text-muted text-sm">
        <p>
          No password? Run this where Countersign is installed, or where you have logged in, and
          open the link that it prints.
        </p>
        <Command>countersign link</Command>
        <p>
          A link works once.
          {destination && ' In this browser, it will bring you to the page that you asked for.'}
        </p>
      </div>
    </>
  );
}
