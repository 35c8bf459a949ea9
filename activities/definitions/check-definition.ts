import type { Definition, Provider } from '@countersign/workflows/protocol/definitions';
import type { Complaint } from '../documents/problem';
import { checkPack } from '../packs/mcp/check-pack';
import { checkPlaybook } from '../playbooks/check-playbook';
import { checkPolicy } from '../policy/check-policy';
import { canonicalRepository } from '../settings/repositories';
import { checkWatch } from '../watches/judge/check-watch';

/** What is wrong with a definition that fits its schema. It needs no service. */
export function checkDefinition(definition: Definition): Complaint[] {
  if (definition.kind === 'policy') return checkPolicy(definition);
  if (definition.kind === 'pack') return checkPack(definition);
  if (definition.kind === 'playbook') return checkPlaybook(definition);
  if (definition.kind === 'watch') return checkWatch(definition);
  if (definition.kind === 'provider') return checkEmbeddings(definition);
  if (definition.kind !== 'settings') return [];
  return (definition.repositories ?? []).flatMap((glob, index) => {
    // The CLI makes these absolute.
    if (/^(?:\.\.?|~)(?:\/|$)/.test(glob) || canonicalRepository(glob)) return [];
    const message =
      'Give a whole address or path with no password or "..", such as https://github.com/acme/*, git@github.com:acme/* or /srv/git/**';
    return [{ field: ['repositories', index], message }];
  });
}

function checkEmbeddings({ api, url, embeddings, models }: Provider): Complaint[] {
  if (embeddings === undefined) return [];
  if (api === 'openai' && !url) {
    return [{ field: ['embeddings'], message: 'Give the `url` of the server that has this model' }];
  }
  const price = models[embeddings];
  if (api === 'openai' && price?.input === 0 && price.output === 0) return [];
  const message =
    api === 'openai'
      ? `Search takes embeddings only from a model that costs nothing, since no budget pays for a search. Give ${embeddings} the price { input: 0, output: 0 } under \`models\` if that is true, or remove \`embeddings\``
      : 'Search takes embeddings only from a provider with `api: openai`. Remove `embeddings`';
  return [{ field: ['embeddings'], message }];
}
