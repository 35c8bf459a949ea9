import {
  defaultTextMapGetter,
  defaultTextMapSetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
} from '@opentelemetry/api';
import { W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, TracerProvider } from '@opentelemetry/sdk-trace';
import type { Observer, Work } from './observe';

const spanKinds: Record<Work['kind'], SpanKind> = {
  request: SpanKind.SERVER,
  activity: SpanKind.INTERNAL,
  model: SpanKind.CLIENT,
};

/**
 * Sends spans to where the standard OTEL_EXPORTER_OTLP_* variables say. The provider is not made
 * the global one: Next would then trace each address, and a sign-in link's address is a secret.
 */
export function createTraces(service: string): { observer: Observer; flush(): Promise<void> } {
  const provider = new TracerProvider({
    resource: resourceFromAttributes({ 'service.name': service }).merge(
      detectResources({ detectors: [envDetector] }),
    ),
    spanProcessors: [
      new BatchSpanProcessor({ exporter: new OTLPTraceExporter(), scheduledDelayMillis: 1000 }),
    ],
  });
  const tracer = provider.getTracer('countersign');
  const w3c = new W3CTraceContextPropagator();

  return {
    flush: () => provider.forceFlush().catch(() => {}),
    observer({ kind, name, attributes, parent }) {
      const within = w3c.extract(ROOT_CONTEXT, { traceparent: parent }, defaultTextMapGetter);
      const span = tracer.startSpan(name, { kind: spanKinds[kind], attributes }, within);
      const headers: { traceparent?: string } = {};
      w3c.inject(trace.setSpan(within, span), headers, defaultTextMapSetter);
      return {
        traceparent: headers.traceparent,
        end(outcome) {
          if (outcome !== 'ok') span.setStatus({ code: SpanStatusCode.ERROR, message: outcome });
          span.end();
        },
      };
    },
  };
}
