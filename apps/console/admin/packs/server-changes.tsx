import type { Pack, PackView, Pinned } from '@countersign/workflows/protocol/pack';
import type { DefinitionChange } from '@countersign/workflows/protocol/views';
import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Sentences } from '../../catalog/sentences';
import { explain, useApiClient } from '../../client/api';
import { Button } from '../../ui/button';
import { Notice } from '../../ui/notice';
import { Section } from '../../ui/page';
import { Ago } from '../../ui/time';
import { Code, Paragraph } from '../../ui/untrusted';
import { ChangeNotice } from '../definitions/change-notice';

function pinOf([change]: DefinitionChange[]): Pinned | undefined {
  return change?.after?.kind === 'pack' ? change.after.pinned : undefined;
}

/** Compares what the server lists now with what is pinned, and pins it anew. */
export function ServerChanges({ view, pack }: { view: PackView; pack: Pack }): ReactNode {
  const client = useApiClient();
  const queryClient = useQueryClient();
  const apply = (major: number, dryRun: boolean): Promise<DefinitionChange[]> =>
    client.definition.apply.mutate({ definitions: [{ ...pack, major }], dryRun });
  const review = useMutation({ mutationFn: (major: number) => apply(major, true) });
  const reviewed = review.data && pinOf(review.data);
  const accept = useMutation({
    async mutationFn(major: number) {
      if (pinOf(await apply(major, true))?.digest === reviewed?.digest) return apply(major, false);
      throw new Error('The server has changed again, so nothing was accepted. Compare once more.');
    },
    onSuccess: () => queryClient.invalidateQueries(),
    onSettled: () => review.reset(),
  });
  const compare = (major: number): void => {
    accept.reset();
    review.mutate(major);
  };
  const busy = review.isPending || accept.isPending;
  const failure = review.error ?? accept.error;
  const nextMajor = pack.major + 1;
  const breaks = review.error !== null && explain(review.error).includes(`major: ${nextMajor}`);
  const differs = review.data?.[0]?.change !== 'unchanged';

  return (
    <Section title="Its server">
      <Standing view={view} />
      {failure && (
        <Notice tone="bad" role="alert">
          <Paragraph className="wrap-anywhere">{explain(failure)}</Paragraph>
        </Notice>
      )}
      {review.data && <Differences pinned={reviewed} differs={differs} />}
      {accept.data && <ChangeNotice changes={accept.data} />}
      <div className="flex flex-wrap gap-2">
        {review.isSuccess && (differs || view.suspended.length > 0) && (
          <Button variant="primary" disabled={busy} onClick={() => accept.mutate(review.variables)}>
            {differs ? `Accept as version ${review.variables}` : 'Lift the suspension'}
          </Button>
        )}
        {breaks && (
          <Button onClick={() => compare(nextMajor)}>Compare as version {nextMajor}</Button>
        )}
        <Button disabled={busy} onClick={() => compare(pack.major)}>
          {review.isPending ? 'Asking the server…' : 'Compare with the server'}
        </Button>
      </div>
    </Section>
  );
}

function Standing({ view: { suspended, awaitsApply } }: { view: PackView }): ReactNode {
  if (awaitsApply) {
    return (
      <Notice tone="waiting">
        Its server was approved, but its tools are not pinned yet. Compare, then accept.
      </Notice>
    );
  }
  if (suspended.length === 0) return <p className="text-muted text-sm">No tool is suspended.</p>;
  return (
    <Notice tone="waiting">
      <p>These are suspended, and no Goal can use them until you accept the change.</p>
      <ul className="wrap-anywhere mt-1 max-h-60 overflow-y-auto">
        {suspended.map(({ id, reason, since }) => (
          <li key={id}>
            <Code>{id}</Code> was found {reason === 'changed' ? 'changed' : 'gone'}{' '}
            <Ago at={since} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Differences({ pinned, differs }: { pinned?: Pinned; differs: boolean }): ReactNode {
  if (!differs)
    return (
      <Notice tone="good" role="status">
        The server lists exactly what is pinned.
      </Notice>
    );
  if (!pinned)
    return <Notice tone="plain">Its tools are listed once its server is approved.</Notice>;
  const unseen = ['No schema, flag or description differs; only titles or hints do.'];
  return (
    <div role="status" className="panel space-y-2 p-3">
      <h3 className="font-medium text-sm">What would change</h3>
      <Sentences>{pinned.changes.length > 0 ? pinned.changes : unseen}</Sentences>
      {pinned.warnings.length > 0 && (
        <>
          <h3 className="font-medium text-sm">Warnings</h3>
          <Sentences>{pinned.warnings}</Sentences>
        </>
      )}
    </div>
  );
}
