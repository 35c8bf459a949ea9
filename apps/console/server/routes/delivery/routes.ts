import { deliveryChannels } from './channels';
import { deliveryList } from './list';
import { deliveryResend } from './resend';
import { deliveryResendFailing } from './resend-failing';
import { deliveryTest } from './send-test';
import { deliveryShow } from './show';

export const deliveryRoutes = {
  channels: deliveryChannels,
  list: deliveryList,
  show: deliveryShow,
  resend: deliveryResend,
  resendFailing: deliveryResendFailing,
  test: deliveryTest,
};
