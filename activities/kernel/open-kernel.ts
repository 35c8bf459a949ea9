import type { Dependencies } from '../service/dependencies';
import { callAll } from './call-all';
import { callTool, toolsFor } from './call-tool';
import { asRefusal, turnEnded } from './guards';
import type { Kernel, KernelRequest, ToolCall, ToolResult } from './kernel';
import { learnFromLastTurn } from './lessons';
import { scrubJson } from './scrub-json';
import { openSession, type Session } from './session';

/** Nothing is loaded, started or recorded until it is first used. */
export async function openKernel(
  dependencies: Dependencies,
  given: KernelRequest,
): Promise<Kernel> {
  const { secrets } = dependencies;
  const closing = new AbortController();
  const request: KernelRequest = {
    ...given,
    signal: AbortSignal.any([given.signal, closing.signal]),
    onActivity: (line) => given.onActivity(secrets.scrub(line)),
  };
  const tools = toolsFor(given.phase);
  const underWay = new Set<Promise<unknown>>();
  let opening: Promise<Session> | null = null;
  let session: Session | null = null;
  let lastWrite: Promise<unknown> = Promise.resolve();
  let closed: Promise<void> | null = null;

  function withSession<T>(use: (session: Session) => Promise<T>): Promise<T> {
    if (closing.signal.aborted) return Promise.reject(turnEnded('The turn is over.'));
    opening ??= openSession(dependencies, request).catch((error) => {
      opening = null;
      throw error;
    });
    const work = opening.then((opened) => {
      session = opened;
      return use(opened);
    });
    underWay.add(work);
    return work.finally(() => underWay.delete(work));
  }

  async function settle(call: ToolCall): Promise<ToolResult> {
    try {
      const content = await withSession((opened) => callTool(opened, call));
      return { ok: true, content: scrubJson(secrets, content) };
    } catch (error) {
      const { diagnostics, beside } = asRefusal(dependencies, error);
      return { ok: false, content: scrubJson(secrets, { diagnostics, ...beside }) };
    }
  }

  /** Writes take turns, however many connections they come over. */
  function call(each: ToolCall): Promise<ToolResult> {
    if (tools.find(({ name }) => name === each.tool)?.readOnly !== false) return settle(each);
    const result = lastWrite.then(() => settle(each));
    lastWrite = result;
    return result;
  }

  async function close(): Promise<void> {
    closing.abort();
    // Ending the servers is what stops a call that waits for one, such as a slow rehearsal.
    await Promise.allSettled([session?.catalog.close(), ...underWay]);
    if (!session) return;
    try {
      await session.journal.seal();
      await learnFromLastTurn(session).catch((error) => asRefusal(dependencies, error));
    } finally {
      // A call may have opened the session, or started a server, meanwhile.
      await session.catalog.close();
    }
  }

  return {
    tools: tools.map(({ run: _, ...tool }) => tool),
    call,
    callAll: (calls) => callAll(call, calls),
    answer: () => session?.answer ?? null,
    noteToolList(digest) {
      withSession(async ({ journal }) => {
        if (!journal.isFull()) journal.note({ kind: 'toolList', digest });
      }).catch((error) => asRefusal(dependencies, error));
    },
    close() {
      closed ??= close();
      return closed;
    },
  };
}
