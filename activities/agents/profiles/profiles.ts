import type { Profile } from '@countersign/workflows/protocol/definitions';
import { lendableLogin } from '../login-file';
import { claude } from './claude';
import { codex } from './codex';
import { copilot } from './copilot';
import { gemini } from './gemini';
import { opencode } from './opencode';
import type { AgentProfile } from './profile';
import { qwen } from './qwen';

export const profiles: Record<Profile, AgentProfile> = {
  claude,
  codex,
  gemini,
  opencode,
  qwen,
  copilot,
};

/** Whether that program's own login lies in `homeDir`, expired or not. */
export function hasOwnLogin(profile: Profile, homeDir: string): boolean {
  const { login } = profiles[profile];
  return login !== null && lendableLogin(login, homeDir, null) !== null;
}
