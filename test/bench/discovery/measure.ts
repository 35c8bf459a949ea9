import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { DataSet, Query } from './data';
import { type Method, ours, plainBm25 } from './methods';

const FOLDS = 5;

export interface Figures {
  method: string;
  /** The mean share of a query's gold tools that were found. */
  recall: number;
  /** The share of queries with every gold tool found. */
  sufficiency: number;
  /** The mean size of the found tools' definitions. */
  tokens: number;
  /** The mean time of a search. */
  latencyMs: number;
}

export interface Report {
  set: string;
  tools: number;
  queries: number;
  methods: Figures[];
  /** Ours over plain BM25. */
  latencyRatio: number;
}

interface Trial {
  gold: string[];
  found: string[];
  ms: number;
}

export function measure({ name, tools, queries }: DataSet): Report {
  const sizes = new Map(tools.map((tool) => [tool.name, countTokens(JSON.stringify(tool))]));
  const [plain, taught] = [plainBm25(tools), ours(tools)];
  const untaught = taught([]);
  for (const { query } of queries.slice(0, 20)) for (const warm of [plain, untaught]) warm(query);
  // By turns, so that whatever else the machine does weighs on both alike.
  const pairs = queries.map((query) => [attempt(plain, query), attempt(untaught, query)] as const);
  const folded = Array.from({ length: FOLDS }, (_, fold) => {
    const method = taught(queries.filter((_, index) => index % FOLDS !== fold));
    return queries.filter((_, index) => index % FOLDS === fold).map((it) => attempt(method, it));
  });
  const everything = [...sizes.keys()];
  const inline = queries.map(({ gold }) => ({ gold, found: everything, ms: 0 }));
  const bm25 = figuresOf(
    'plain BM25',
    pairs.map(([trial]) => trial),
    sizes,
  );
  const own = figuresOf(
    'ours',
    pairs.map(([, trial]) => trial),
    sizes,
  );
  return {
    set: name,
    tools: tools.length,
    queries: queries.length,
    methods: [
      figuresOf('whole catalog inline', inline, sizes),
      bm25,
      own,
      figuresOf('ours, with past requests', folded.flat(), sizes),
    ],
    latencyRatio: own.latencyMs / bm25.latencyMs,
  };
}

function attempt(method: Method, { query, gold }: Query): Trial {
  const startMs = performance.now();
  const found = method(query);
  return { gold, found, ms: performance.now() - startMs };
}

function figuresOf(method: string, trials: Trial[], sizes: Map<string, number>): Figures {
  const mean = (of: (trial: Trial) => number): number =>
    trials.reduce((sum, trial) => sum + of(trial), 0) / trials.length;
  const recall = ({ gold, found }: Trial): number =>
    gold.filter((name) => found.includes(name)).length / gold.length;
  return {
    method,
    recall: mean(recall),
    sufficiency: mean((trial) => Number(recall(trial) === 1)),
    tokens: Math.round(
      mean(({ found }) => found.reduce((sum, it) => sum + (sizes.get(it) ?? 0), 0)),
    ),
    latencyMs: mean(({ ms }) => ms),
  };
}
