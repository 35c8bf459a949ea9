import { CircleAlert, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { explain, statusOf } from '../client/api';
import { Button, ButtonLink } from './button';
import { Empty } from './empty';
import { Notice } from './notice';
import { Page } from './page';

interface Props {
  /** What is awaited, such as `the diff`. */
  what: string;
  error: unknown;
  retry(): void;
}

/** Stands in for a part of a page that has not arrived, or could not. */
export function Pending({ what, error, retry }: Props): ReactNode {
  if (error) {
    const again = (
      <Button size="small" onClick={() => retry()}>
        Try again
      </Button>
    );
    return (
      <Notice tone="bad" role="alert" action={again}>
        Could not load {what}. {explain(error)}
      </Notice>
    );
  }
  return (
    <div role="status" className="space-y-3 p-4 motion-safe:animate-pulse">
      <span className="sr-only">Loading {what}…</span>
      <div className="h-3 w-2/5 rounded-sm bg-line" />
      <div className="h-3 w-4/5 rounded-sm bg-line" />
      <div className="h-3 w-3/5 rounded-sm bg-line" />
    </div>
  );
}

/** The same, for a whole page. */
export function PendingPage({
  what,
  error,
  retry,
  among = 'Goals',
}: Props & { among?: 'Goals' | 'Playbooks' | 'Watches' }): ReactNode {
  if (!error) {
    return (
      <Page title="Loading">
        <Pending what={what} error={null} retry={retry} />
      </Page>
    );
  }
  const missing = statusOf(error) === 404;
  const title = `Could not ${missing ? 'find' : 'load'} ${what}`;
  return (
    <Page title={title}>
      <Empty icon={missing ? SearchX : CircleAlert} title={title} heading="h1">
        <p>{explain(error)}</p>
        {missing ? (
          <ButtonLink href={`/${among.toLowerCase()}`}>See all {among}</ButtonLink>
        ) : (
          <Button onClick={() => retry()}>Try again</Button>
        )}
      </Empty>
    </Page>
  );
}
