import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { type ReactNode, useState } from 'react';

const chequered = 'bg-[repeating-conic-gradient(#e4e4e9_0_25%,#fff_0_50%)] bg-size-[1rem_1rem]';

/** Only ever an `img`, in which a browser runs no script of an SVG and fetches nothing for it. */
export function Picture({
  goalId,
  digest,
  name,
}: {
  goalId: string;
  digest: string;
  name: string;
}): ReactNode {
  const [size, setSize] = useState('');
  const [failed, setFailed] = useState(false);
  if (failed) {
    return (
      <p className="text-muted text-sm">
        This file could not be loaded, or is not an image that can be shown.
      </p>
    );
  }
  return (
    <figure className="flex flex-col items-center gap-1.5">
      <img
        src={`/api/image?${new URLSearchParams({ goal: goalId, digest })}`}
        alt={visibleLine(name)}
        loading="lazy"
        onLoad={({ currentTarget: image }) =>
          setSize(`${image.naturalWidth} × ${image.naturalHeight} px`)
        }
        onError={() => setFailed(true)}
        className={`max-h-[32rem] max-w-full border object-contain ${chequered}`}
      />
      <figcaption className="min-h-4 text-muted text-xs">{size}</figcaption>
    </figure>
  );
}
