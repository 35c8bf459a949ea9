import type { ReactNode } from 'react';
import { Logo } from '../shell/logo';
import { PageTitle } from '../ui/page';

interface Props {
  title: string;
  heading: string;
  children: ReactNode;
}

export function Frame({ title, heading, children }: Props): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-5 pt-8 pb-24">
      <PageTitle>{title}</PageTitle>
      <Logo className="size-9" />
      <h1 className="font-semibold text-2xl tracking-tight">{heading}</h1>
      {children}
      <noscript>The console needs JavaScript.</noscript>
    </main>
  );
}
