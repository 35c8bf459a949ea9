import { addObserver } from './observe';

export interface Tracing {
  /** Sends the spans that have not gone yet. */
  flush(): Promise<void>;
}

/** `null`, and nothing is loaded, unless the environment names a collector. */
export async function startTracing(name: string, env: NodeJS.ProcessEnv): Promise<Tracing | null> {
  const hasCollector = env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
  if (!hasCollector || env.OTEL_SDK_DISABLED?.toLowerCase() === 'true') return null;
  const { observer, flush } = (await import('./traces')).createTraces(`countersign-${name}`);
  addObserver(observer);
  return { flush };
}
