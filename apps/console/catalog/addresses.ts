import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';

/** The page of one capability, or with no id that of the catalog. */
export function catalogAddress(project: string, id = ''): string {
  const path = id ? `/catalog/${encodeURIComponent(id)}` : '/catalog';
  return project === DEFAULT_PROJECT ? path : `${path}?${new URLSearchParams({ project })}`;
}
