import { findHome } from '@countersign/activities/service/home';
import { visibleText } from '@countersign/workflows/rules/visible-text';
import type { Command } from 'commander';
import { exitCodes, print } from '../output';
import { colorsFor } from '../render/colors';
import type { Finding } from '../service/diagnose';

function renderFinding({ name, result, detail }: Finding): string {
  const colors = colorsFor(process.stdout);
  const paint = { ok: colors.green, note: colors.yellow, failed: colors.red }[result];
  return `${paint(result.padEnd(7))}${name.padEnd(13)}${visibleText(detail)}`;
}

export function register(program: Command): void {
  program
    .command('doctor')
    .description('check what the service needs on this machine, and say how to mend it')
    .action(async (_options: unknown, command: Command) => {
      const { diagnose } = await import('../service/diagnose');
      const checks = await diagnose(findHome());
      const ok = checks.every(({ result }) => result !== 'failed');
      print(command, { ok, checks }, () => checks.map(renderFinding).join('\n'));
      if (!ok) process.exitCode = exitCodes.failed;
    });
}
