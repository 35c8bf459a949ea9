import type { Endpoints } from '../../rest/endpoint';

export const agentEndpoints: Endpoints['agent'] = {
  certificate: ['GET', '/agents/{name}/certificate', 'Show whether an agent is certified'],
  certify: ['POST', '/agents/{name}/certifications', 'Start the evaluation of an agent'],
  certification: ['GET', '/certifications/{id}', 'Show an evaluation, criterion by criterion'],
};
