import { once } from 'node:events';
import {
  AgentCard,
  Message,
  Task,
  TaskArtifactUpdateEvent,
  TaskStatusUpdateEvent,
} from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

/**
 * A remote agent on loopback: the A2A SDK's own server, whose work is `script`. `intercept` is
 * Express middleware that sees each request first.
 */
export async function startRemoteAgent(
  script,
  {
    streaming = true,
    legacy = false,
    binding = 'JSONRPC',
    card = {},
    intercept = (_req, _res, next) => next(),
  } = {},
) {
  const app = express();
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const seen = { tasks: [], messages: [], cancelled: [], requests: [] };
  const contexts = new Map();
  const stops = new Map();

  const executor = {
    async execute({ taskId, contextId, task, userMessage }, bus) {
      const text = userMessage.parts.map(({ content }) => content.value).join('');
      seen.messages.push(text);
      contexts.set(taskId, contextId);
      const messageOf = (parts) => ({
        messageId: crypto.randomUUID(),
        role: 'ROLE_AGENT',
        contextId,
        parts: typeof parts === 'string' ? [{ text: parts }] : parts,
      });
      const turn = {
        text,
        stopped: new Promise((resolve) => stops.set(taskId, resolve)),
        reply: (parts) => bus.publish(AgentEvent.message(Message.fromJSON(messageOf(parts)))),
        start() {
          if (!task) seen.tasks.push(taskId);
          const status = { state: 'TASK_STATE_SUBMITTED' };
          bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
          return turn;
        },
        status(state, parts) {
          const status = { state: `TASK_STATE_${state}`, message: parts && messageOf(parts) };
          const event = TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status });
          bus.publish(AgentEvent.statusUpdate(event));
          return turn;
        },
        deliver(...parts) {
          const artifact = { artifactId: crypto.randomUUID(), parts };
          const event = TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact });
          bus.publish(AgentEvent.artifactUpdate(event));
          return turn;
        },
      };
      await script(turn);
    },
    async cancelTask(taskId, bus) {
      seen.cancelled.push(taskId);
      const status = { state: 'TASK_STATE_CANCELED' };
      const event = { taskId, contextId: contexts.get(taskId), status };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON(event)));
      stops.get(taskId)();
    },
  };

  const protocolVersion = legacy ? '0.3' : '1.0';
  const shown = {
    name: 'Far Away',
    version: '2.1.0',
    supportedInterfaces: [{ url: `${url}/a2a`, protocolBinding: binding, protocolVersion }],
    capabilities: { streaming },
    ...card,
  };
  const store = new InMemoryTaskStore();
  const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(shown), store, executor);
  app.use(express.json({ limit: '5mb' }), (request, response, next) => {
    const { path, body, headers } = request;
    seen.requests.push({ path, method: body?.method, body, headers });
    intercept(request, response, next);
  });
  app.get('/.well-known/agent-card.json', (_request, response) =>
    response.json(legacy ? legacyCard(shown) : shown),
  );
  const handler = binding === 'JSONRPC' ? jsonRpcHandler : restHandler;
  app.use(
    '/a2a',
    handler({
      requestHandler,
      userBuilder: UserBuilder.noAuthentication,
      legacyCompat: { enabled: legacy },
    }),
  );

  function stop() {
    server.closeAllConnections();
    server.close();
  }
  return { url, host: new URL(url).host, ...seen, stop };
}

function legacyCard({ supportedInterfaces: [{ url }], ...card }) {
  const modes = { defaultInputModes: ['text/plain'], defaultOutputModes: ['text/plain'] };
  return { ...card, ...modes, url, protocolVersion: '0.3.0', description: '', skills: [] };
}

export function filePart(filename, text) {
  return { filename, raw: Buffer.from(text).toString('base64') };
}
