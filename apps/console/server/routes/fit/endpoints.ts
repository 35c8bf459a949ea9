import type { Endpoints } from '../../rest/endpoint';

export const fitEndpoints: Endpoints['fit'] = {
  agents: ['GET', '/agents', "List a project's agents, with their certificates and records"],
  agent: ['GET', '/agents/{name}', "Show an agent's record, version by version"],
  teams: ['GET', '/fit/teams', "List the records of a project's teams"],
  order: ['GET', '/fit/order', 'Show whom a Goal that names no agent would get now, and why'],
  rebuild: ['POST', '/fit/rebuild', 'Derive every record again from the Receipts'],
};
