// Each revision of the model is a file that is written once, so several servers can share a folder.
import { randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** `changes` holds the revisions that can be undone, and `answers` what each key was told. */
const empty = { revision: 0, parameters: {}, solids: {}, files: [], changes: [], answers: {} };

export function storeIn(folder) {
  const pathOf = (revision) => join(folder, `revision-${revision}.json`);
  const at = (revision) =>
    revision === 0 ? empty : JSON.parse(readFileSync(pathOf(revision), 'utf8'));
  return {
    at,
    latest() {
      let revision = 0;
      while (existsSync(pathOf(revision + 1))) revision++;
      return at(revision);
    },
    add(model, { write = {}, remove = [] }) {
      mkdirSync(folder, { recursive: true });
      for (const [name, bytes] of Object.entries(write)) writeFileSync(join(folder, name), bytes);
      const draft = join(folder, `.${randomUUID()}`);
      writeFileSync(draft, JSON.stringify(model, null, 2));
      try {
        // Unlike a rename, a link fails if another server has taken this revision.
        linkSync(draft, pathOf(model.revision));
      } catch (error) {
        throw error.code === 'EEXIST'
          ? new Error('Someone else has just changed the model.')
          : error;
      } finally {
        rmSync(draft);
      }
      for (const name of remove) rmSync(join(folder, name), { force: true });
    },
  };
}

/** Goes on from the store's latest revision, in memory. */
export function scratchCopyOf(store) {
  const models = [store.latest()];
  return {
    at: (revision) => models.find((model) => model.revision === revision) ?? store.at(revision),
    latest: () => models.at(-1),
    add: (model) => void models.push(model),
  };
}
