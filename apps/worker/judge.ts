// The program that judges one large Round, so that its time and memory are not the worker's.
import { judgeEvidence } from '@countersign/activities/watches/rounds/judge-evidence';
import { openDatabase } from '@countersign/prisma/client';
import { messageOf } from '@countersign/workflows/protocol/errors';

const [round = '', evidence = ''] = process.argv.slice(2);

// It means that the worker has died.
process.on('disconnect', () => process.exit(1));
judgeEvidence(openDatabase(process.env.DATABASE_URL ?? ''), { round, evidence }).then(
  (decisions) => process.send?.({ decisions }),
  (error) => process.send?.({ error: messageOf(error) }),
);
