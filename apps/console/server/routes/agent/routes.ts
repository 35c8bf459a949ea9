import { agentCertificate } from './certificate';
import { agentCertification } from './certification';
import { agentCertify } from './certify';

export const agentRoutes = {
  certificate: agentCertificate,
  certification: agentCertification,
  certify: agentCertify,
};
