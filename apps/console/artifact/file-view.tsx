import type { FileForm } from '@countersign/workflows/rules/file-form';
import { lazy, type ReactNode, Suspense } from 'react';
import { useText } from '../client/use-text';
import type { ShownFile } from '../diff/diff-file';
import type { Row } from '../diff/rows';
import { Markdown } from '../ui/markdown';
import { Pending } from '../ui/pending';
import { BeforeAndAfter } from './before-and-after';
import { Picture } from './picture';

const Table = lazy(() => import('./table'));

interface Props {
  goalId: string;
  form: FileForm;
  file: ShownFile;
  rows: Row[];
}

function textOf(rows: Row[], kind: Row['kind']): string | undefined {
  const lines = rows.filter((row) => row.kind === kind).map(({ text }) => text);
  return lines.length > 0 ? lines.join('\n') : undefined;
}

/** A file that is added or deleted is whole in its rows. Any other has a preview. */
function TextView({ goalId, form, file: { path, preview }, rows }: Props): ReactNode {
  const old = useText(goalId, preview?.before ?? undefined);
  const now = useText(goalId, preview?.after ?? undefined);
  if (preview?.before && old.text === undefined) return <Pending what="the file" {...old} />;
  if (preview?.after && now.text === undefined) return <Pending what="the file" {...now} />;
  const before = preview ? old.text : textOf(rows, 'del');
  const after = preview ? now.text : textOf(rows, 'add');
  if (form === 'table') {
    return (
      <Suspense fallback={<Pending what="the table" {...now} />}>
        <Table path={path} before={before} after={after} />
      </Suspense>
    );
  }
  const [was, is] = [before, after].map(
    (text) => text !== undefined && <Markdown key="text">{text}</Markdown>,
  );
  return <BeforeAndAfter before={was} after={is} />;
}

/** A document, a table or an image as what it is. */
export function FileView(props: Props): ReactNode {
  const { goalId, form, file } = props;
  if (form !== 'image') return <TextView {...props} />;
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const digest = file.preview?.[side];
    return (
      digest && (
        <Picture
          key={digest}
          goalId={goalId}
          digest={digest}
          name={`${file.path}, ${side} the change`}
        />
      )
    );
  });
  return (
    <>
      {/\.svg$/i.test(file.path) &&
        /^\+.*(?:<script|\son\w+\s*=|<foreignObject)/im.test(file.section ?? '') && (
          <p className="border-b bg-waiting-wash px-3 py-1.5 text-sm">
            This drawing adds a script or HTML, which does not run here. Read its source.
          </p>
        )}
      <BeforeAndAfter before={before} after={after} />
    </>
  );
}
