import type { Descriptor } from '@countersign/workflows/protocol/capability';
import { fieldsOf } from '@countersign/workflows/rules/schema-fields';
import { canonicalJson } from '../ledger/digest';
import { indexRequests, indexText, type RequestIndex, type TextIndex } from './text-index';

/** A descriptor, with what search needs of it. */
export interface Entry {
  document: number;
  descriptor: Descriptor;
  /** The `x-type`s of its required inputs, and of its outputs. */
  needs: string[];
  gives: string[];
}

export interface CatalogIndex {
  entries: Entry[];
  byId: ReadonlyMap<string, Entry>;
  text: TextIndex;
}

export interface SearchIndex extends CatalogIndex {
  requests: RequestIndex;
}

export interface PastRequest {
  capability: string;
  request: string;
}

export function indexCatalog(given: Descriptor[]): CatalogIndex {
  // A replay reads canonical JSON, so the order of a schema's keys must not count.
  const descriptors: Descriptor[] = JSON.parse(canonicalJson(given));
  const entries = descriptors.map((descriptor, document) => ({
    document,
    descriptor,
    needs: fieldsOf(descriptor.input).flatMap(
      ({ required, meaning }) => (required && meaning) || [],
    ),
    gives: fieldsOf(descriptor.output).flatMap(({ meaning }) => meaning ?? []),
  }));
  const byId = new Map(entries.map((entry) => [entry.descriptor.id, entry]));
  return { entries, byId, text: indexText(descriptors) };
}

/** Apart from the catalog's index, so that learning a request does not rebuild that. */
export function withRequests(catalog: CatalogIndex, past: PastRequest[]): SearchIndex {
  const requests = catalog.entries.map(({ descriptor }) => [...descriptor.profile.examples]);
  for (const { capability, request } of past) {
    const entry = catalog.byId.get(capability);
    if (entry) requests[entry.document]?.push(request);
  }
  return { ...catalog, requests: indexRequests(requests) };
}
