import type { ReactNode } from 'react';

/** Side by side where there is room. A file that is new needs no labels. */
export function BeforeAndAfter({
  before,
  after,
}: {
  before: ReactNode;
  after: ReactNode;
}): ReactNode {
  if (!before) return <div className="p-4 sm:px-6">{after}</div>;
  const side = (label: string, look: string, content: ReactNode): ReactNode => (
    <div className="min-w-0 flex-1 bg-panel">
      <p className={`px-4 py-1 font-medium text-xs/5 ${look}`}>{label}</p>
      <div className="p-4">{content}</div>
    </div>
  );
  return (
    <div className="@container">
      <div className="flex flex-col gap-px bg-line @lg:flex-row">
        {side('Before', 'bg-bad-wash text-bad', before)}
        {after && side('After', 'bg-good-wash text-good', after)}
      </div>
    </div>
  );
}
