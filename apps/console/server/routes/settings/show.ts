import { showSettings } from '@countersign/activities/settings/show-settings';
import { SettingsView } from '@countersign/workflows/protocol/settings';
import { signedIn } from '../../trpc';

export const settingsShow = signedIn.output(SettingsView).query(({ ctx }) => showSettings(ctx));
