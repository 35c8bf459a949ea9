import { agentEndpoints } from '../routes/agent/endpoints';
import { fitEndpoints } from '../routes/fit/endpoints';
import { insightEndpoints } from '../routes/insight/endpoints';
import { playbookEndpoints } from '../routes/playbook/endpoints';
import { suggestionEndpoints } from '../routes/suggestion/endpoints';
import { watchEndpoints } from '../routes/watch/endpoints';
import type { Endpoints } from './endpoint';

/** Every procedure's place under `/api/v1`. People script against these, so none ever changes. */
export const endpoints: Endpoints = {
  audit: {
    list: ['GET', '/audit/rows', 'List the audit trail, newest first'],
    export: ['GET', '/audit/export', 'Export the audit trail, a piece at a time'],
    verify: ['GET', '/audit/verification', 'Verify the whole ledger'],
  },
  auth: {
    me: ['GET', '/me', 'Show who you are, and your roles'],
    password: ['GET', '/me/password', 'Show whether you have a password'],
    setPassword: ['PUT', '/me/password', 'Set your password'],
    link: ['POST', '/me/links', 'Make yourself a one-time sign-in link'],
    login: ['POST', '/auth/login', "Trade a link's code for a token", 'anyone'],
    signIn: ['POST', '/auth/sign-in', "Trade a link's code for a session cookie", 'anyone'],
    signInWithPassword: [
      'POST',
      '/auth/password',
      'Trade a password for a session cookie',
      'anyone',
    ],
    signOut: ['POST', '/auth/sign-out', 'End this session'],
  },
  blob: {
    upload: ['POST', '/blobs', 'Upload a file for a Goal to attach'],
  },
  budget: {
    list: ['GET', '/budgets', 'List the budgets, with what is spent and reserved'],
    days: ['GET', '/spend', 'Show the spend by day'],
    queue: ['GET', '/queue', 'List the turns that run or wait'],
  },
  catalog: {
    overview: ['GET', '/catalog', "Show a project's catalog: its digest, size and categories"],
    search: ['GET', '/catalog/search', 'Find the capabilities for a request'],
    searchBatch: ['POST', '/catalog/searches', 'Find the capabilities for each of many requests'],
    list: ['GET', '/capabilities', 'List capabilities'],
    show: ['GET', '/capabilities/{id}', "Show a capability's descriptor"],
  },
  decision: {
    list: ['GET', '/decisions', 'List who decided what, and on what evidence'],
    export: ['GET', '/decisions/export', 'Export those Decisions as CSV, a piece at a time'],
  },
  definition: {
    all: ['GET', '/definitions', "List all of a project's definitions"],
    read: ['POST', '/drafts', 'Read and check YAML, without applying or keeping it'],
    list: ['GET', '/definitions/{kind}', 'List the definitions of a kind'],
    apply: ['POST', '/definitions', 'Apply definitions, all or none'],
    delete: ['DELETE', '/definitions/{kind}/{name}', 'Delete a definition'],
  },
  delivery: {
    list: ['GET', '/deliveries', 'List the deliveries of notifications'],
    show: ['GET', '/deliveries/{id}', 'Show a delivery'],
    resend: ['POST', '/deliveries/{id}/resend', 'Send a delivery again'],
    resendFailing: ['POST', '/deliveries/resend', 'Send every failing delivery again'],
    channels: ['GET', '/channels', 'List the channels, and how each is doing'],
    test: ['POST', '/channels/{channel}/test', 'Send a test message through a channel'],
  },
  gate: {
    list: ['GET', '/gates', 'List gates, by default the open ones'],
    inbox: ['GET', '/inbox', 'Count the gates that you can decide, and find the next'],
    show: ['GET', '/gates/{id}', 'Show a gate'],
    vote: ['POST', '/gates/{id}/votes', "Vote on a gate's digest"],
    override: ['POST', '/gates/{id}/override', 'Approve a gate in place of its approvers'],
    snooze: ['PUT', '/gates/{id}/snooze', 'Keep a gate out of your inbox until a time'],
  },
  goal: {
    list: ['GET', '/goals', 'List Goals'],
    submit: ['POST', '/goals', 'Submit a Goal'],
    preflight: ['POST', '/preflights', 'Check a Goal as its freeze would, without submitting it'],
    read: ['POST', '/goal-readings', "Read a Goal's YAML, and list its problems by line"],
    guide: ['GET', '/guide', 'Show how far a new installation has got'],
    show: ['GET', '/goals/{id}', 'Show a Goal'],
    text: ['GET', '/goals/{id}/texts/{digest}', "Read one of a Goal's diffs or outputs"],
    cancel: ['POST', '/goals/{id}/cancel', 'Cancel a Goal'],
    revert: ['POST', '/goals/{id}/revert', "Ask to take back a Goal's effects"],
    replay: [
      'GET',
      '/goals/{id}/replay',
      "Reach a Goal's verdicts again, and list the differences",
    ],
    runAgain: ['POST', '/goals/{id}/run-again', 'Submit the same Goal anew'],
  },
  lookup: {
    find: ['GET', '/search', 'Find Goals, gates and more, by name or id'],
  },
  pack: {
    list: ['GET', '/packs', 'List the packs, with their warnings and suspended tools'],
  },
  pause: {
    list: ['GET', '/pauses', 'List the pauses in force'],
    start: ['POST', '/pause', 'Pause everything, a project or an agent'],
    resume: ['POST', '/resume', 'Lift a pause'],
  },
  policy: {
    list: ['GET', '/policies', 'List the policies that hold in a project'],
    test: ['POST', '/policies/test', "Run policies' cases, and try them on past requests"],
  },
  project: {
    list: ['GET', '/projects', 'List your projects'],
    add: ['POST', '/projects', 'Add a project'],
  },
  receipt: {
    show: ['GET', '/goals/{goal}/receipt', "Show a Goal's signed Receipt"],
    key: ['GET', '/receipt-key', 'Show the public key of Receipts and checkpoints'],
  },
  service: {
    status: ['GET', '/status', 'Show how the service is: its workers, and what waits'],
  },
  settings: {
    show: ['GET', '/settings', 'Show the settings in force'],
  },
  token: {
    list: ['GET', '/tokens', 'List tokens'],
    create: ['POST', '/tokens', 'Make a token'],
    revoke: ['DELETE', '/tokens/{id}', 'Revoke a token'],
  },
  user: {
    list: ['GET', '/users', 'List users'],
    add: ['POST', '/users', 'Add a user, and make their invitation'],
    set: ['PATCH', '/users/{email}', "Change a user's role or groups"],
    invite: ['POST', '/users/{email}/invitations', 'Make a user a new invitation'],
    disable: ['POST', '/users/{email}/disable', 'Disable a user'],
    enable: ['POST', '/users/{email}/enable', 'Enable a user again'],
  },
  agent: agentEndpoints,
  fit: fitEndpoints,
  insight: insightEndpoints,
  playbook: playbookEndpoints,
  suggestion: suggestionEndpoints,
  watch: watchEndpoints,
};
