import {
  Blocks,
  BookOpen,
  Bot,
  ChartLine,
  Inbox,
  type LucideIcon,
  Radar,
  Settings,
  Signature,
  Target,
} from 'lucide-react';

/** What a person may do in at least one project. The API checks each call all the same. */
export interface Abilities {
  operate: boolean;
  administer: boolean;
}

export interface Place {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Leads here when pressed after `g`. */
  key: string;
  /** The paths that lie within it. */
  holds: RegExp;
}

export const inbox: Place = {
  href: '/',
  label: 'Inbox',
  icon: Inbox,
  key: 'i',
  holds: /^\/(?:$|gates\/)/,
};
export const goals: Place = {
  href: '/goals',
  label: 'Goals',
  icon: Target,
  key: 'g',
  holds: /^\/goals/,
};

const decisions: Place = {
  href: '/decisions',
  label: 'Decisions',
  icon: Signature,
  key: 'd',
  holds: /^\/decisions/,
};
const automation: Place[] = [
  { href: '/playbooks', label: 'Playbooks', icon: BookOpen, key: 'p', holds: /^\/playbooks/ },
  { href: '/watches', label: 'Watches', icon: Radar, key: 'w', holds: /^\/(?:watches|rounds)/ },
];
const workspace: Place[] = [
  { href: '/agents', label: 'Agents', icon: Bot, key: 'a', holds: /^\/agents/ },
  { href: '/catalog', label: 'Catalog', icon: Blocks, key: 'c', holds: /^\/catalog/ },
  { href: '/insights', label: 'Insights', icon: ChartLine, key: 'n', holds: /^\/insights/ },
];
const admin: Place = {
  href: '/admin',
  label: 'Admin',
  icon: Settings,
  key: 'm',
  holds: /^\/admin/,
};

export function groupsFor(can: Abilities): { title: string; places: Place[] }[] {
  return [
    { title: '', places: [inbox, goals, decisions] },
    { title: 'Automation', places: automation },
    { title: 'Service', places: can.administer ? [...workspace, admin] : workspace },
  ];
}

export function placesFor(can: Abilities): Place[] {
  return groupsFor(can).flatMap(({ places }) => places);
}
