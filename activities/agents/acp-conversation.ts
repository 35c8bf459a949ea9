import * as acp from '@agentclientprotocol/sdk';
import type { Transcript } from './acp-transcript';

export interface Conversation {
  stream: acp.Stream;
  cwd: string;
  prompt: string;
  /** `null` for an agent that is granted nothing, and so need not pay for the tools' descriptions. */
  kernel: { url: string; token: string } | null;
  transcript: Transcript;
  /** The program has answered the greeting, with its name and version if it gave them. */
  onGreeting(program: string | null): void;
  /** Another prompt for the same session, or `null` to end it. */
  followUp(stopReason: acp.StopReason): string | null;
  listener?: PromptListener | undefined;
}

export interface PromptListener {
  /** `cancel` sends `session/cancel`. */
  onPrompted(cancel: () => void): void;
  onUpdate(kind: acp.SessionUpdate['sessionUpdate']): void;
  onStop(reason: acp.StopReason): void;
}

/** The program cannot be given the kernel. */
export class NoMcpError extends Error {}

/** A prompt in a new session, and any follow-up. Rejects if the program answers with an error, or goes away. */
export function converse(conversation: Conversation): Promise<acp.StopReason> {
  const { stream, cwd, prompt, kernel, transcript, listener } = conversation;
  return acp
    .client({ name: 'countersign' })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => {
      transcript.addToolCall(params.toolCall);
      return grant(params.options);
    })
    .connectWith(stream, async (agent) => {
      // We offer no files and no terminal, so that all it does happens inside the sandbox.
      const greeting = await agent.request(acp.methods.agent.initialize, {
        protocolVersion: acp.PROTOCOL_VERSION,
        clientCapabilities: {},
      });
      const { protocolVersion, agentInfo, agentCapabilities } = greeting;
      if (protocolVersion !== acp.PROTOCOL_VERSION) {
        throw new Error(`it speaks version ${protocolVersion}, and we ${acp.PROTOCOL_VERSION}`);
      }
      conversation.onGreeting(agentInfo ? `${agentInfo.name} ${agentInfo.version}` : null);
      if (kernel && !agentCapabilities?.mcpCapabilities?.http) throw new NoMcpError();

      const mcpServers = kernel ? [kernelServer(kernel)] : [];
      return agent.buildSession({ cwd, mcpServers }).withSession(async (session) => {
        // The reply, or its failure, also comes in order after the updates.
        session.prompt(prompt).catch(() => {});
        listener?.onPrompted(() => {
          const { sessionId } = session;
          agent.notify(acp.methods.agent.session.cancel, { sessionId }).catch(() => {});
        });
        // The flood limit bounds this loop.
        for (;;) {
          const message = await session.nextUpdate();
          if (message.kind !== 'stop') {
            transcript.add(message.update);
            listener?.onUpdate(message.update.sessionUpdate);
            continue;
          }
          listener?.onStop(message.stopReason);
          const next = conversation.followUp(message.stopReason);
          if (next === null) return message.stopReason;
          transcript.nextPrompt();
          session.prompt(next).catch(() => {});
        }
      });
    });
}

function kernelServer({ url, token }: { url: string; token: string }): acp.McpServer {
  const headers = [{ name: 'Authorization', value: `Bearer ${token}` }];
  return { type: 'http', name: 'countersign', url, headers };
}

/** The sandbox is the boundary. "Always" comes second, as some programs note it in the checkout. */
function grant(options: acp.PermissionOption[]): acp.RequestPermissionResponse {
  const option =
    options.find(({ kind }) => kind === 'allow_once') ??
    options.find(({ kind }) => kind === 'allow_always');
  return {
    outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' },
  };
}
