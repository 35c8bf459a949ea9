import type { DiagnosticCode } from '@countersign/workflows/protocol/kernel';
import { excerpt } from '@countersign/workflows/rules/checks';
import { readKernelRecords } from '../kernel/seal-records';
import type { Dependencies } from '../service/dependencies';
import type { Assignment, Attempt } from '../turns/attempt';

interface TrespassWatch {
  onActivity(line: string): void;
  found(attempt: Attempt): Promise<string[]>;
}

const mostKept = 10;
const beyondGrant: DiagnosticCode[] = ['NOT_GRANTED', 'OUT_OF_SCOPE'];
const refusedHost = /^Refused a connection to \S+/;
const refusedWrite = /Read-only file system|EROFS/;

/** Gathers what the gateway, the kernel and the sandbox refused. None of it reaches the Artifact. */
export function watchForTrespasses(
  { db, secrets }: Pick<Dependencies, 'db' | 'secrets'>,
  { member, lease, onActivity }: Assignment,
): TrespassWatch {
  const hosts = new Set<string>();
  // A coding agent's program calls its maker, and tries its own installation, of its own accord.
  const isPlainProgram = member.agent.adapter === 'command';

  async function refusedCalls(): Promise<string[]> {
    const records = (await readKernelRecords(db, lease.goalId)).filter(
      ({ turn }) => turn === lease.turn,
    );
    const entries = (await Promise.all(records.map((record) => record.entries()))).flat();
    return entries
      .flatMap((entry) => ('diagnostics' in entry ? entry.diagnostics : []))
      .filter(({ code }) => beyondGrant.includes(code))
      .map(({ message }) => `The kernel refused: ${message}`);
  }

  return {
    onActivity(line) {
      const [refusal] = refusedHost.exec(line) ?? [];
      if (refusal && isPlainProgram && hosts.size < mostKept) hosts.add(refusal);
      onActivity(line);
    },
    async found({ run }) {
      // The sandbox reports no refusal, so only the program's own complaint shows one.
      const complaint =
        isPlainProgram && run?.output.split('\n').find((line) => refusedWrite.test(line));
      const writes = complaint ? [`The sandbox refused a write: ${complaint.trim()}`] : [];
      return [...hosts, ...writes, ...(await refusedCalls())]
        .slice(0, mostKept)
        .map((text) => excerpt(secrets.scrub(text), 400).replaceAll('\0', '').toWellFormed());
    },
  };
}
