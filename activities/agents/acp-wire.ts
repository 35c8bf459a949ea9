import type { Writable } from 'node:stream';
import { ndJsonStream, type Stream } from '@agentclientprotocol/sdk';
import { limits } from '@countersign/workflows/protocol/limits';
import type { KeptOutput } from '../sandbox/kept-output';
import { type LineSplitter, splitLines } from './split-lines';

const mostStrayLines = 1000;

/**
 * Turns what a program prints into ACP messages. Neither side waits for the other, so a program
 * that never reads is still seen to flood. Stray lines go to `output` and not to the SDK, which
 * would answer each of them and starve the whole worker.
 */
export function createWire(stdin: Writable, output: KeptOutput): LineSplitter & { stream: Stream } {
  let inbox: ReadableStreamDefaultController<Uint8Array> | null = null;
  let strayLines = 0;
  const fromAgent = new ReadableStream<Uint8Array>({
    start(controller) {
      inbox = controller;
    },
    cancel() {
      inbox = null;
    },
  });
  const toAgent = new WritableStream<Uint8Array>({
    write(chunk) {
      if (stdin.writableLength > limits.floodBytes) throw new Error('it does not read its input');
      stdin.write(chunk);
    },
  });

  const lines = splitLines((line) => {
    const isJson = line.trimStart().startsWith('{');
    if (isJson && line.includes('"jsonrpc"')) inbox?.enqueue(Buffer.from(`${line}\n`));
    else if (++strayLines > mostStrayLines) {
      inbox?.error(new Error('it prints other things than messages. Try `adapter: command`'));
      inbox = null;
    } else if (line && !isJson) output.add(`${line}\n`);
    return inbox !== null;
  }, limits.floodBytes);

  return {
    stream: ndJsonStream(toAgent, fromAgent, { maxMessageBytes: limits.floodBytes }),
    add: lines.add,
    end() {
      lines.end();
      inbox?.close();
    },
  };
}
