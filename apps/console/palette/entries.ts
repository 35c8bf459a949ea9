import type { Found } from '@countersign/workflows/protocol/lookup';
import { DEFAULT_PROJECT } from '@countersign/workflows/protocol/primitives';
import {
  Blocks,
  BookOpen,
  Bot,
  CircleDot,
  CirclePause,
  type LucideIcon,
  Plus,
  Radar,
  Settings,
  Target,
  UserRound,
} from 'lucide-react';
import { adminPages } from '../admin/admin-pages';
import { catalogAddress } from '../catalog/addresses';
import { pipelinePath, roundPath } from '../pipeline/addresses';
import { type Abilities, placesFor } from '../shell/places';
import { gateKindLabels, gateStates, goalState } from '../ui/states';

/** An entry only ever leads to a page. Whatever has a consequence is confirmed there. */
export interface Entry {
  href: string;
  label: string;
  icon: LucideIcon;
  note?: string;
  keys?: string[];
}

export type Groups = Record<string, Entry[]>;

function actionsFor(can: Abilities): Entry[] {
  const ofOperators: Entry[] = [
    { href: '/goals/new', label: 'New Goal', icon: Plus, keys: ['n'] },
    { href: '/playbooks', label: 'Run a Playbook…', icon: BookOpen },
  ];
  const ofAdmins: Entry[] = [
    { href: '/agents/new', label: 'Add an agent…', icon: Bot },
    { href: '/admin/people', label: 'Invite a person…', icon: UserRound },
    { href: '/admin#pause', label: 'Pause or resume…', icon: CirclePause },
  ];
  return [...(can.operate ? ofOperators : []), ...(can.administer ? ofAdmins : [])];
}

/** The actions and pages whose names hold every word. */
export function commandsFor(can: Abilities, query: string): Groups {
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ label, note = '' }: Entry): boolean =>
    words.every((word) => `${label} ${note}`.toLowerCase().includes(word));
  const pages: Entry[] = [
    ...placesFor(can).map(({ href, label, icon, key }) => ({
      href,
      label,
      icon,
      keys: ['g', key],
    })),
    { href: '/account', label: 'Your account', icon: UserRound, note: 'Password and tokens' },
    ...(can.administer ? adminPages : [])
      .filter(({ href }) => href !== '/admin')
      .map((page) => ({ ...page, icon: Settings, note: 'Admin' })),
  ];
  return { Actions: actionsFor(can).filter(matches), 'Go to': pages.filter(matches) };
}

function noteOf(project: string, ...facts: string[]): string {
  return [...(project === DEFAULT_PROJECT ? [] : [project]), ...facts].join(' · ');
}

export function entriesOf(found: Found): Groups {
  const named = (
    rows: Found['agents'],
    icon: LucideIcon,
    hrefOf: (row: Found['agents'][number]) => string,
  ): Entry[] =>
    rows.map((row) => ({ href: hrefOf(row), label: row.name, icon, note: noteOf(row.project) }));
  return {
    Gates: found.gates.map(({ id, title, project, kind, status }) => ({
      href: `/gates/${id}`,
      label: title,
      icon: CircleDot,
      note: noteOf(project, gateKindLabels[kind], gateStates[status].label),
    })),
    Playbooks: named(found.playbooks, BookOpen, (row) => pipelinePath('playbook', row)),
    Watches: named(found.watches, Radar, (row) => pipelinePath('watch', row)),
    Agents: named(
      found.agents,
      Bot,
      ({ project, name }) => `/agents?project=${project}#agent-${name}`,
    ),
    Goals: found.goals.map((goal) => ({
      href: `/goals/${goal.id}`,
      label: goal.title,
      icon: Target,
      note: noteOf(goal.project, goalState(goal).label),
    })),
    Rounds: found.rounds.map(({ id, project, name, number }) => ({
      href: roundPath(id),
      label: `${number === null ? 'A Round' : `Round ${number}`} of ${name}`,
      icon: Radar,
      note: noteOf(project),
    })),
    Capabilities: found.capabilities.map(({ id, project, summary }) => ({
      href: catalogAddress(project, id),
      label: id,
      icon: Blocks,
      note: summary,
    })),
  };
}
