import { verifyExport } from '@countersign/activities/audit/verify-export';
import { type AuditFilter, ExportFormat } from '@countersign/workflows/protocol/audit';
import { DecidedBy, type DecisionFilter } from '@countersign/workflows/protocol/decision-views';
import { Duration, durationMs } from '@countersign/workflows/protocol/duration';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import { Decision, GateKind } from '@countersign/workflows/protocol/gate';
import { limits } from '@countersign/workflows/protocol/limits';
import { Digest } from '@countersign/workflows/protocol/primitives';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { z } from 'zod';
import { connect } from '../api/client';
import { nonEmpty } from '../arguments';
import { readLines } from '../files/read-lines';
import { exitCodes, print, wantsJson } from '../output';
import { renderReport } from '../render/audit';
import { colorsFor } from '../render/colors';

const longestLine = 2 * limits.artifactBytes;
const longestKey = 2000;

export function register(program: Command): void {
  const audit = program.command('audit').description('export and verify the audit trail');

  audit
    .command('export')
    .description('print who did what and when, oldest first')
    .option(
      '--since <time>',
      'from this time on: 2026-01-31, 2026-01-31T09:00Z, or 7d for that long ago',
      moment,
    )
    .option('--until <time>', 'before this time', moment)
    .option('--actor <email>', "only this person's acts, or those of `system`", nonEmpty)
    .option('--project <name>', "only this project's", nonEmpty)
    .option('--type <type>', 'only this type, such as gate.decided, or all of gate', nonEmpty)
    .addOption(new Option('--format <format>').choices(ExportFormat.options).default('jsonl'))
    .action(exportTrail);

  audit
    .command('decisions')
    .description('print as CSV who decided what, and on what evidence, newest first')
    .option('--since <time>', 'decided from this time on', moment)
    .option('--until <time>', 'decided before this time', moment)
    .option('--person <email>', 'only those that this person voted on or overrode', nonEmpty)
    .option('--project <name>', "only this project's", nonEmpty)
    .addOption(new Option('--kind <kind>', 'only at such gates').choices(GateKind.options))
    .addOption(new Option('--status <status>').choices(Decision.shape.status.options))
    .addOption(new Option('--by <decider>').choices(DecidedBy.options))
    .action(exportDecisions);

  audit
    .command('verify')
    .description('check the ledger for changed, removed and reordered rows')
    .argument('[file]', 'an export, which needs no service; - for standard input')
    .option('--key <pem-file>', 'your own copy of the public key, from `receipt key`')
    .option(
      '--checkpoint <digest>',
      'one that an earlier run printed, and must still be there',
      digest,
    )
    .action(verify);
}

async function exportTrail(
  options: AuditFilter & { format: ExportFormat },
  command: Command,
): Promise<void> {
  const json = wantsJson(command);
  if (json && options.format === 'csv') {
    throw new CountersignError('invalid', '--json and --format csv are two formats. Give one.');
  }
  const api = await connect();
  let cursor: string | undefined;
  do {
    const { text, next } = await api.audit.export.query({ ...options, cursor });
    const piece = json ? inArray(text, { first: !cursor, last: !next }) : text;
    cursor = (await writeOut(piece)) ? (next ?? undefined) : undefined;
  } while (cursor);
}

async function exportDecisions(filter: DecisionFilter, command: Command): Promise<void> {
  const api = await connect();
  if (wantsJson(command)) {
    return print(command, await api.decision.list.query({ ...filter, limit: 200 }), () => '');
  }
  let cursor: string | undefined;
  do {
    const { text, next } = await api.decision.export.query({ ...filter, cursor });
    cursor = (await writeOut(text)) ? (next ?? undefined) : undefined;
  } while (cursor);
}

/** Waits for a slow reader, and answers `false` for one that has gone. */
function writeOut(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}

function inArray(lines: string, { first, last }: { first: boolean; last: boolean }): string {
  const items = `${first ? '[\n' : ''}${lines.replaceAll('\n', ',\n')}`;
  return last ? items.replace(/,\n$/, '\n]\n') : items;
}

async function verify(
  file: string | undefined,
  options: { key?: string; checkpoint?: string },
  command: Command,
): Promise<void> {
  const key = options.key === undefined ? undefined : await readKey(options.key);
  const trusted = { key, checkpoint: options.checkpoint };
  const report =
    file === undefined
      ? await (await connect()).audit.verify.query(trusted)
      : await verifyExport(linesOf(file), trusted);
  if (report.result === 'fail') process.exitCode = exitCodes.failed;
  print(command, report, () => renderReport(report, colorsFor(process.stdout)));
}

async function readKey(path: string): Promise<string> {
  let pem = '';
  for await (const line of linesOf(path)) {
    pem += `${line.trim()}\n`;
    if (pem.length > longestKey) break;
  }
  // A private key would pass for its public half, but must never be sent anywhere.
  if (pem.length <= longestKey && pem.includes('PUBLIC KEY') && !pem.includes('PRIVATE'))
    return pem;
  const message = `${path} is not a public key in PEM form. Get it with: countersign receipt key`;
  throw new CountersignError('invalid', message);
}

async function* linesOf(path: string): AsyncGenerator<string> {
  try {
    yield* readLines(path, longestLine);
  } catch (error) {
    if (!(error instanceof CountersignError)) throw error;
    throw new CountersignError(error.code, `${path}: ${error.message}.`);
  }
}

/** With no zone it is UTC, as the trail's own times are. */
function moment(value: string): string {
  if (Duration.safeParse(value).success)
    return new Date(Date.now() - durationMs(value)).toISOString();
  const [, day, time = '00:00', seconds = ':00', zone = 'Z'] =
    /^([\d-]{10})(?:[T ](\d\d:\d\d)(:[\d.]+)?(Z|[+-]\d\d:\d\d)?)?$/.exec(value) ?? [];
  const full = `${day}T${time}${seconds}${zone}`;
  if (z.iso.datetime({ offset: true }).safeParse(full).success) return full;
  throw new InvalidArgumentError(
    'Give a date such as 2026-01-31, a time such as 2026-01-31T09:00Z, or a duration such as 7d.',
  );
}

function digest(value: string): string {
  if (Digest.safeParse(value).success) return value;
  throw new InvalidArgumentError('Give a digest: sha256: followed by 64 hex digits.');
}
