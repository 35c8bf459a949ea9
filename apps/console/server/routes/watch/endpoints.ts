import type { Endpoints } from '../../rest/endpoint';

export const watchEndpoints: Endpoints['watch'] = {
  list: ['GET', '/watches', 'List the Watches, with their latest Rounds'],
  show: ['GET', '/watches/{name}', 'Show a Watch'],
  run: ['POST', '/watches/{name}/rounds', 'Ask for a Round, or a dry run'],
  rounds: ['GET', '/watches/{name}/rounds', "List a Watch's Rounds, the newest first"],
  push: ['POST', '/watches/{name}/rows', 'Give rows to a push source'],
  objects: ['GET', '/watches/{name}/objects', 'List the objects that have reached a level'],
  ack: ['POST', '/watches/{name}/ack', 'Acknowledge an object'],
  close: ['POST', '/watches/{name}/close', 'Close an object'],
  mark: ['POST', '/watches/{name}/mark', "Mark an object's report as useful or noise"],
  round: ['GET', '/rounds/{id}', 'Show a closed Round, with a page of its decisions'],
  replay: ['GET', '/rounds/{id}/replay', 'Judge a Round again, and list the differences'],
  progress: ['GET', '/rounds/{id}/progress', 'Show the stage that a Round is at'],
};
