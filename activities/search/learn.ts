import type { Transaction } from '@countersign/prisma/client';
import { termsOf } from './terms';

const LEARNED_LIMITS = { characters: 500, perCapability: 30, perProject: 2000 };

interface Lesson {
  project: string;
  capability: string;
  request: string;
}

/** Notes that a request led to a successful use. Past the limits, the oldest are forgotten. */
export async function learnRequest(db: Transaction, lesson: Lesson): Promise<void> {
  const { project, capability } = lesson;
  const request = lesson.request
    .replace(/[\s\0]+/g, ' ')
    .trim()
    .slice(0, LEARNED_LIMITS.characters)
    .toWellFormed();
  if (termsOf(request).length === 0) return;
  const { count } = await db.learnedRequest.createMany({
    data: { project, capability, request },
    skipDuplicates: true,
  });
  if (count === 0) return;
  await keepLatest(db, { project, capability }, LEARNED_LIMITS.perCapability);
  await keepLatest(db, { project }, LEARNED_LIMITS.perProject);
}

async function keepLatest(db: Transaction, where: Partial<Lesson>, count: number): Promise<void> {
  const newestToGo = await db.learnedRequest.findFirst({
    where,
    orderBy: { id: 'desc' },
    skip: count,
  });
  if (!newestToGo) return;
  await db.learnedRequest.deleteMany({ where: { ...where, id: { lte: newestToGo.id } } });
}
