import { execa } from 'execa';

/** Shows long text on the terminal through $PAGER or `less`, and plainly where there is neither. */
export async function page(text: string, terminal: NodeJS.WriteStream): Promise<void> {
  const fits = text.split('\n').length < (terminal.rows || Infinity);
  const pager = process.env.PAGER ?? 'less';
  if (!fits && pager !== '') {
    // Ctrl-C belongs to the pager while it runs.
    const ignore = (): void => {};
    process.on('SIGINT', ignore);
    const { exitCode } = await execa(pager, {
      shell: true,
      input: `${text}\n`,
      stdout: terminal,
      stderr: 'ignore',
      env: { LESS: process.env.LESS ? `${process.env.LESS} -R` : '-FRX' },
      reject: false,
    });
    process.off('SIGINT', ignore);
    const commandNotFound = 127;
    if (exitCode !== commandNotFound) return;
  }
  terminal.write(`${text}\n`);
}
