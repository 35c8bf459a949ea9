import type { Command } from 'commander';

export function register(program: Command): void {
  program
    .command('mcp')
    .description(
      'serve MCP on stdio, so that your assistant can submit and follow Goals; it cannot vote',
    )
    .action(async () => {
      // Loaded here, so that no other command waits for the SDK.
      const { serveAssistant } = await import('../mcp/server');
      serveAssistant();
    });
}
