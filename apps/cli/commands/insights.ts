import type { Command } from 'commander';
import { connect } from '../api/client';
import { positiveInteger } from '../arguments';
import { jsonText, print } from '../output';
import { colorsFor } from '../render/colors';
import { renderInsights } from '../render/insights';

interface Options {
  days?: number;
  project?: string;
  export?: boolean;
}

export function register(program: Command): void {
  program
    .command('insights')
    .description('see adoption, cost, waiting, rework, and whether arenas pay')
    .option('--days <count>', 'how far back to look, up to 366 (default: 30)', positiveInteger)
    .option('--project <name>', 'only this project')
    .option('--export', 'for admins: print the figures as JSON, with no prompt, content or name')
    .action(async ({ export: toExport, ...query }: Options, command: Command) => {
      const { insight } = await connect();
      const insights = await (toExport ? insight.export : insight.show).query(query);
      print(command, insights, () =>
        toExport ? jsonText(insights) : renderInsights(insights, colorsFor(process.stdout)),
      );
    });
}
