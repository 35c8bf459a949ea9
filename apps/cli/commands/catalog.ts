import { CountersignError } from '@countersign/workflows/protocol/errors';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import {
  type CatalogRow,
  type Filters,
  MOST_IN_BATCH,
} from '@countersign/workflows/protocol/search';
import { type Command, Option } from 'commander';
import { connect } from '../api/client';
import { readPages } from '../api/paging';
import { positiveInteger } from '../arguments';
import { readQueries } from '../files/read-queries';
import { print } from '../output';
import { renderBatch, renderCapability, renderHits, renderRows } from '../render/catalog';
import { colorsFor } from '../render/colors';

interface Options extends Filters {
  project: string;
  limit?: number;
}

export function register(program: Command): void {
  const catalog = program
    .command('catalog')
    .description('find the capabilities that Goals can use');
  filtered(catalog.command('search'))
    .description('find the capabilities for a request, best first')
    .argument('[text...]', 'what is needed, in words')
    .option('--limit <count>', 'at most this many, up to 50 (default: 5)', positiveInteger)
    .option('--batch <file>', 'many requests, one JSON string a line; - is standard input')
    .action(search);
  filtered(catalog.command('list'))
    .description('list capabilities')
    .option('--pack <name>', 'only those of this pack')
    .option('--limit <count>', 'at most this many', positiveInteger)
    .action(list);
  catalog
    .command('show')
    .description("show a capability's inputs, outputs and guarantees")
    .argument('<id>', 'such as git.branch')
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .action(async (id: string, { project }: Options, command: Command) => {
      const view = await (await connect()).catalog.show.query({ id, project });
      print(command, view, () => renderCapability(view, colorsFor(process.stdout)));
    });
}

function filtered(command: Command): Command {
  return command
    .option('--project <name>', 'the project', DEFAULT_PROJECT)
    .option('--category <name>', 'only those of this category')
    .addOption(new Option('--type <type>', 'only these').choices(['read', 'write']))
    .option('--applicable-only', 'only those that a Goal could use now');
}

async function search(
  words: string[],
  { batch, ...options }: Options & { batch?: string },
  command: Command,
): Promise<void> {
  const text = words.join(' ').trim();
  if ((text === '') === (batch === undefined)) {
    const message =
      'Give either a request, as in: countersign catalog search "send a report", or --batch FILE.';
    throw new CountersignError('invalid', message);
  }
  const colors = colorsFor(process.stdout);
  if (batch === undefined) {
    const hits = await (await connect()).catalog.search.query({ ...options, query: text });
    return print(command, hits, () => renderHits(hits, colors));
  }
  const all = await readQueries(batch);
  const api = await connect();
  const answers: CatalogRow[][] = [];
  for (let start = 0; start < all.length; start += MOST_IN_BATCH) {
    const queries = all.slice(start, start + MOST_IN_BATCH);
    answers.push(...(await api.catalog.searchBatch.mutate({ ...options, queries })));
  }
  print(command, answers, () => renderBatch(all, answers, colors));
}

async function list(
  { limit, ...filters }: Options & { pack?: string },
  command: Command,
): Promise<void> {
  const api = await connect();
  const rows = await readPages(
    (paging) => api.catalog.list.query({ ...filters, ...paging }),
    limit,
  );
  print(command, rows, () =>
    rows.length > 0
      ? renderRows(rows, colorsFor(process.stdout))
      : 'No capability passes these filters. To add some, apply a pack: countersign schema pack',
  );
}
