import { JsonObject } from '@countersign/workflows/protocol/capability';
import { CountersignError } from '@countersign/workflows/protocol/errors';
import type { Pack, PackVersion, Pinned } from '@countersign/workflows/protocol/pack';
import { visibleLine } from '@countersign/workflows/rules/visible-text';
import { putObject } from '../../ledger/blobs';
import { digestOf } from '../../ledger/digest';
import { signerInForce } from '../../ledger/signing-key';
import { connect, type ServerDependencies } from './connect';
import { descriptorsOf } from './descriptors';
import type { Inspection } from './inspections';
import { lintPack } from './lint-pack';
import { lintTools, warningsAbout } from './lint-tools';
import { type Difference, diffPacks } from './pack-diff';
import { readVersion, signPack } from './stored-packs';
import { mapText, Tool } from './tools';

const mostLines = 50;

/** Lists a pack's tools, checks them, and signs the result. That alone puts nothing in force. */
export async function inspectPack(
  dependencies: ServerDependencies,
  { pack, previous, dryRun }: Inspection,
): Promise<Pinned> {
  const { db, home, secrets } = dependencies;
  const server = await connect(dependencies, pack);
  const listed = await server.list().finally(server.close);
  const kept = listed.filter(({ name }) => !pack.exclude.includes(name));
  const shown = kept.map((tool) => Tool.parse(mapText(JsonObject.parse(tool), secrets.scrub)));
  const descriptors = descriptorsOf(pack, shown);
  const errors = [
    ...lintTools(pack, descriptors),
    ...lintPack(pack, { listed, descriptors, rehearses: server.rehearses }),
  ];
  if (errors.length > 0) {
    const lines = few(errors, 20).map((error) => `pack ${pack.name}: ${error}`);
    throw new CountersignError('invalid', lines.join('\n'));
  }
  const before = previous && (await readVersion(db, previous));
  const differences = diffPacks(before ? before.descriptors : [], descriptors);
  if (before) requireMajor(before.pack, pack, differences);

  const tools = kept.map((tool) => ({ name: tool.name, digest: digestOf(tool) }));
  tools.sort((a, b) => (a.name < b.name ? -1 : 1));
  const version: PackVersion = { version: 1, pack, tools, descriptors };
  const store = async (value: object): Promise<string> =>
    dryRun ? digestOf(value) : putObject(db, value);
  const signed = signPack(await signerInForce(db, home.signingKey), await store(version));
  return {
    digest: await store(signed),
    capabilities: descriptors.length,
    changes: few(differences.map(({ text, breaks }) => (breaks ? `${text} (breaking)` : text))),
    warnings: few(warningsAbout(pack, shown)),
  };
}

function requireMajor(before: Pack, after: Pack, differences: Difference[]): void {
  if (after.major < before.major) {
    const message = `The pack "${after.name}" is at major version ${before.major}, which cannot go down. Write \`major: ${before.major}\` or higher.`;
    throw new CountersignError('refused', message);
  }
  const breaking = differences.filter(({ breaks }) => breaks).map(({ text }) => text);
  if (after.major > before.major || breaking.length === 0) return;
  const lines = [
    `Nothing was changed. This would break callers of the pack "${after.name}":`,
    ...few(breaking, 20).map((line) => `  ${line}`),
    `To accept that, write \`major: ${before.major + 1}\` in the pack and apply it again.`,
  ];
  throw new CountersignError('refused', lines.join('\n'));
}

function few(lines: string[], most = mostLines): string[] {
  const rest = lines.length > most ? [`and ${lines.length - most} more`] : [];
  return [...lines.slice(0, most).map((line) => visibleLine(line, 500)), ...rest];
}
