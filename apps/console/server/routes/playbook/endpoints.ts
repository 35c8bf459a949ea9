import type { Endpoints } from '../../rest/endpoint';

export const playbookEndpoints: Endpoints['playbook'] = {
  list: ['GET', '/playbooks', 'List the Playbooks, each with its last and its next run'],
  show: ['GET', '/playbooks/{name}', 'Show a Playbook, with its inputs, triggers and versions'],
  runs: ['GET', '/playbooks/{name}/runs', "List a Playbook's runs and skips, the newest first"],
  run: ['POST', '/playbooks/{name}/runs', 'Run a Playbook'],
  save: ['GET', '/goals/{goal}/playbook', 'Draft a Playbook from a finished Goal, to be applied'],
};
