import type { CatalogSnapshot } from '@countersign/workflows/protocol/capability';
import { digestOf } from '../../ledger/digest';
import type { Catalog } from '../capability';
import type { ServerDependencies } from './connect';
import { type OpenPack, openPack } from './open-pack';
import { startRehearsal } from './rehearsal';
import { suspendedIn } from './suspensions';
import { type BoundTool, capabilityOf } from './tool-capability';

/** A snapshot's applied packs. Nothing is read or started until it is used. */
export function openPacks(
  dependencies: ServerDependencies,
  project: string,
  snapshot: CatalogSnapshot,
): Catalog {
  const descriptors = new Map(snapshot.descriptors.map((each) => [each.id, each]));
  const packs = new Map(
    snapshot.packs.map(({ name, digest }) => [name, openPack(dependencies, digest)]),
  );
  // A pack's name has no dot, though a tool's may.
  const packOf = (id: string): OpenPack | undefined => packs.get(id.slice(0, id.indexOf('.')));

  function bind(id: string): BoundTool | undefined {
    const [descriptor, pack] = [descriptors.get(id), packOf(id)];
    if (!descriptor || !pack || descriptor.macro) return undefined;
    return { descriptor, pack, name: id.slice(id.indexOf('.') + 1) };
  }

  return {
    descriptors,
    get(id) {
      const tool = bind(id);
      return tool && capabilityOf(tool);
    },
    suspended: async () =>
      (await suspendedIn(dependencies.db, project, snapshot.packs)).map(({ id }) => id),
    async revisions(ids) {
      const revisions: Record<string, string> = {};
      for (const pack of new Set(ids.flatMap((id) => packOf(id) ?? []))) {
        const { name, revision: tool } = await pack.definition();
        if (!tool) continue;
        const answer = await pack.call(tool, {});
        const given = answer.output?.revision;
        const isPlain = typeof given === 'string' || typeof given === 'number';
        revisions[name] = isPlain ? String(given) : digestOf(answer);
      }
      return revisions;
    },
    rehearse: (use) => use(startRehearsal(bind)),
    close: async () => void (await Promise.all([...packs.values()].map((pack) => pack.close()))),
  };
}
