import { projectsWith } from '@countersign/workflows/rules/rights';
import { EVERYTHING } from './changes';
import { identify } from './identify';
import { service } from './service';

const keepAliveMs = 15_000;
// A reader this far behind has gone. Its browser connects again if it has not.
const mostQueuedEvents = 1000;

/** Server-sent events that say when to look again. They carry a Goal's id, and no content. */
export async function handleEvents(request: Request): Promise<Response> {
  const actor = await identify(request.headers);
  if (!actor) return new Response('Sign in first.', { status: 401 });
  const only = new URL(request.url).searchParams.get('goal');
  const seesEveryProject = projectsWith(actor, 'read') === undefined;
  let stop = (): void => {};

  const events = new ReadableStream<string>({
    start(controller) {
      const send = (text: string): void => {
        controller.enqueue(text);
        if ((controller.desiredSize ?? 0) > -mostQueuedEvents) return;
        stop();
        controller.close();
      };
      const unsubscribe = service().changes.subscribe((goalId) => {
        if (only && goalId !== only && goalId !== EVERYTHING) return;
        send(`data: ${seesEveryProject ? goalId : EVERYTHING}\n\n`);
      });
      const keepAlive = setInterval(() => send(':\n\n'), keepAliveMs);
      stop = () => {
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
    },
  });
}
