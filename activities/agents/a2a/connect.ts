import { AGENT_CARD_PATH, type AgentCard } from '@a2a-js/sdk';
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import type { Agent } from '@countersign/workflows/protocol/definitions';
import { CountersignError, messageOf } from '@countersign/workflows/protocol/errors';
import { z } from 'zod';
import { checkListed, type Guard } from '../../packs/http/reach';
import { addressOf, guardOf, type Needs, remoteFetch } from './remote-fetch';

export interface Remote {
  client: Client;
  /** The name and version on its card. */
  program: string;
  streams: boolean;
  fetch: typeof fetch;
}

const bindings = ['JSONRPC', 'HTTP+JSON'];
const legacyCompat = { enabled: true };
const cardTimeoutMs = 15_000;

const Card = z.object({
  name: z.string().min(1),
  version: z.string().min(1),
  supportedInterfaces: z.array(z.object({ url: z.url(), protocolBinding: z.string() })),
  capabilities: z
    .object({
      extensions: z.array(z.object({ uri: z.string(), required: z.boolean().nullish() })).nullish(),
    })
    .nullish(),
});

/** Reads and checks the agent's card. Nothing of a Goal is sent. `signal` ends every later call too. */
export async function connect(needs: Needs, agent: Agent, signal: AbortSignal): Promise<Remote> {
  const guard = await guardOf(needs, agent);
  const fetchImpl = remoteFetch(guard, signal);
  const url = cardAddress(agent);
  try {
    const soon = AbortSignal.any([signal, AbortSignal.timeout(cardTimeoutMs)]);
    const resolver = new DefaultAgentCardResolver({
      fetchImpl: remoteFetch(guard, soon),
      legacyCompat,
    });
    const card = usable(await resolver.resolve(url, url), guard);
    const options = { fetchImpl, legacyCompat };
    const transports = [new JsonRpcTransportFactory(options), new RestTransportFactory(options)];
    return {
      client: await new ClientFactory({ transports }).createFromAgentCard(card),
      program: `${card.name} ${card.version}`,
      streams: card.capabilities?.streaming === true,
      fetch: fetchImpl,
    };
  } catch (error) {
    const why =
      error instanceof SyntaxError ? 'It is not JSON. Check the `url`.' : messageOf(error);
    throw new CountersignError(
      error instanceof CountersignError && error.code === 'unavailable' ? 'unavailable' : 'refused',
      `The agent "${agent.name}" has no usable card at ${url}. ${why}`,
    );
  }
}

function cardAddress(agent: Agent): string {
  const { href } = addressOf(agent);
  return href.endsWith('.json') ? href : `${href.replace(/\/$/, '')}/${AGENT_CARD_PATH}`;
}

/** The card with only the one interface that will be called. */
function usable(card: AgentCard, guard: Guard): AgentCard {
  const checked = Card.safeParse(card);
  if (!checked.success) {
    const field = checked.error.issues[0]?.path.join('.') || 'name';
    throw new Error(`Its \`${field}\` is missing or malformed. Check the \`url\`.`);
  }
  const extension = checked.data.capabilities?.extensions?.find(({ required }) => required);
  if (extension)
    throw new Error(`It requires the extension ${extension.uri}, which is not supported.`);
  const spoken = card.supportedInterfaces.filter(({ protocolBinding }) =>
    bindings.includes(protocolBinding.toUpperCase()),
  );
  const ownOrigin = guard.endpoints?.[0]?.url;
  const chosen = spoken.find(({ url }) => new URL(url).origin === ownOrigin) ?? spoken[0];
  if (!chosen) throw new Error(`It offers neither ${bindings.join(' nor ')}.`);
  checkListed(guard, new URL(chosen.url));
  return { ...card, supportedInterfaces: [chosen] };
}
