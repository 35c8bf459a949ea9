import type { AuditRow } from '@countersign/workflows/protocol/audit';
import { Closing } from '@countersign/workflows/protocol/round';
import { Watch } from '@countersign/workflows/protocol/watch';
import type { Findings } from './findings';

/** All that is remembered of a Watch's chain. */
interface SoFar {
  number: number;
  /** The entries of the other two ledgers since the last closing, as `TYPE DIGEST`. */
  entries: Set<string>;
}

export function roundName(
  chain: string,
  { number, round }: Pick<Closing, 'number' | 'round'>,
): string {
  return `Round ${number} of ${chain} (${round})`;
}

/** What the ledger alone can show of Rounds. Give the answer every row, in the order written. */
export function checkRounds(findings: Findings): (row: AuditRow) => void {
  const definitions = new Map<string, Watch['sources']>();
  const chains = new Map<string, SoFar>();
  return ({ chain, sequence, type, content, data }) => {
    const watch = type === 'definition.applied' && Watch.safeParse(data).data;
    if (watch) definitions.set(content, watch.sources);
    if (!type.startsWith('round.')) return;
    const soFar = chains.get(chain) ?? { number: 0, entries: new Set() };
    chains.set(chain, soFar);
    if (type === 'round.evidence' || type === 'round.decisions')
      soFar.entries.add(`${type} ${content}`);
    if (type !== 'round.closed') return;

    const closing = Closing.safeParse(data).data;
    chains.set(chain, { number: closing?.number ?? soFar.number + 1, entries: new Set() });
    if (!closing)
      return findings.fail('closings', `Row ${sequence} of ${chain} is no closing record.`);
    const name = roundName(chain, closing);
    checkClosing(name, closing, soFar, findings);
    checkEntries(name, closing, soFar, findings);
    // Outside its calendar a Watch looks at nothing, and says so.
    if (closing.coverage === 'not_applicable') return;
    checkSources(name, closing, definitions.get(closing.definition), findings);
  };
}

function checkClosing(name: string, closing: Closing, before: SoFar, findings: Findings): void {
  findings.ran('closings');
  if (closing.number !== before.number + 1) {
    const problem = `closes where Round ${before.number + 1} should: a closing is missing, or is there twice`;
    findings.fail('closings', `${name} ${problem}.`);
  }
  if (closing.conclusion === 'clear' && closing.coverage !== 'verified') {
    findings.fail(
      'closings',
      `${name} concludes "clear", but its coverage is ${closing.coverage}.`,
    );
  }
}

function checkEntries(
  name: string,
  closing: Closing,
  { entries }: SoFar,
  findings: Findings,
): void {
  findings.ran('ledgers');
  for (const ledger of ['evidence', 'decisions'] as const) {
    if (entries.has(`round.${ledger} ${closing[ledger]}`)) continue;
    findings.fail('ledgers', `${name} has no entry in the ledger of ${ledger}.`);
  }
}

function checkSources(
  name: string,
  closing: Closing,
  declared: Watch['sources'] | undefined,
  findings: Findings,
): void {
  findings.ran('sources');
  const fail = (problem: string): void => findings.fail('sources', `${name} ${problem}.`);
  if (!declared) {
    fail('ran by a definition that was never applied');
    return;
  }
  const seen = new Map(closing.sources.map((source) => [source.name, source]));
  for (const source of declared) {
    const status = seen.get(source.name)?.status;
    seen.delete(source.name);
    if (!status) fail(`says nothing of the source "${source.name}"`);
    else if (status !== 'verified' && !source.optional && closing.coverage === 'verified') {
      fail(`is called verified, but the source "${source.name}" is not`);
    }
  }
  for (const source of seen.keys()) fail(`has a source "${source}" that was not declared`);
}
