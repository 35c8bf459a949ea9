import { CountersignError } from '@countersign/workflows/protocol/errors';
import { projectsWith } from '@countersign/workflows/rules/rights';
import { EVERYTHING } from './changes';
import { identify } from './identify';
import { service } from './service';
import { stopping } from './stopping';

const keepAliveMs = 15_000;
// A reader this far behind has gone. Its browser connects again if it has not.
const mostQueuedEvents = 1000;

/** Server-sent events that say when to look again. They carry a Goal's id, and no content. */
export async function handleEvents(request: Request): Promise<Response> {
  const actor = await identify(request.headers).catch(refusalOf);
  if (actor instanceof Response) return actor;
  if (!actor) return new Response('Sign in first.', { status: 401 });
  const only = new URL(request.url).searchParams.get('goal');
  const seesEveryProject = projectsWith(actor, 'read') === undefined;
  let stop = (): void => {};

  const events = new ReadableStream<string>({
    start(controller) {
      let isOpen = true;
      const close = (): void => {
        if (!isOpen) return;
        stop();
        controller.close();
      };
      const send = (text: string): void => {
        if (isOpen) controller.enqueue(text);
        if ((controller.desiredSize ?? 0) <= -mostQueuedEvents) close();
      };
      const recheck = async (): Promise<void> => {
        const now = await identify(request.headers).catch(() => null);
        if (!now || (seesEveryProject && projectsWith(now, 'read'))) close();
      };
      const unsubscribe = service().changes.subscribe((goalId) => {
        // A change to anyone's rights or credentials is announced as one to everything.
        if (goalId === EVERYTHING) void recheck();
        else if (only && goalId !== only) return;
        send(`data: ${seesEveryProject ? goalId : EVERYTHING}\n\n`);
      });
      const keepAlive = setInterval(() => {
        send(':\n\n');
        void recheck();
      }, keepAliveMs);
      // The browser connects again, to this console or another.
      stopping.signal.addEventListener('abort', close);
      stop = () => {
        isOpen = false;
        stopping.signal.removeEventListener('abort', close);
        unsubscribe();
        clearInterval(keepAlive);
      };
      send(`retry: 1000\ndata: ${EVERYTHING}\n\n`);
    },
    cancel: () => stop(),
  });
  request.signal.addEventListener('abort', () => stop());
  return new Response(events.pipeThrough(new TextEncoderStream()), {
    headers: {
      'content-type': 'text/event-stream',
      'cache-control': 'no-store, no-transform',
      'x-accel-buffering': 'no',
      // A connection that is kept for reuse would hold up a shutdown.
      connection: 'close',
    },
  });
}

function refusalOf(error: unknown): Response {
  if (!(error instanceof CountersignError) || error.code !== 'forbidden') throw error;
  return new Response(error.message, { status: 403 });
}
