-- AlterTable
ALTER TABLE "Goal" ADD COLUMN     "playbook" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "watch" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Pause" DROP CONSTRAINT "Pause_pkey",
ADD COLUMN     "playbook" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "watch" TEXT NOT NULL DEFAULT '',
ADD CONSTRAINT "Pause_pkey" PRIMARY KEY ("project", "agent", "playbook", "watch");

-- CreateTable
CREATE TABLE "Certification" (
    "goalId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "sightings" JSONB,
    "certificate" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Certification_pkey" PRIMARY KEY ("goalId")
);

-- CreateTable
CREATE TABLE "ReputationEvent" (
    "receipt" INTEGER NOT NULL,
    "goal" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "domain" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "agentVersion" TEXT NOT NULL,
    "definition" TEXT,
    "adapter" TEXT,
    "model" TEXT,
    "program" TEXT,
    "positive" BOOLEAN NOT NULL,
    "level" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "after" TEXT[],
    "microUsd" BIGINT,
    "stands" BOOLEAN NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "ReputationEvent_pkey" PRIMARY KEY ("receipt","agent","role")
);

-- CreateTable
CREATE TABLE "ReputationMark" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "receipt" INTEGER NOT NULL,

    CONSTRAINT "ReputationMark_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PlaybookRun" (
    "id" TEXT NOT NULL,
    "sequence" BIGSERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "playbook" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "order" JSONB NOT NULL,
    "version" INTEGER,
    "digest" TEXT,
    "status" TEXT NOT NULL,
    "reason" TEXT,
    "goalId" TEXT,
    "pending" BOOLEAN NOT NULL DEFAULT false,
    "strike" BOOLEAN NOT NULL DEFAULT false,
    "askedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "PlaybookRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Suggestion" (
    "id" TEXT NOT NULL,
    "watchId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "watch" TEXT NOT NULL,
    "gap" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "content" JSONB,
    "status" TEXT NOT NULL,
    "by" TEXT,
    "answeredAt" TIMESTAMPTZ(3),
    "gateId" TEXT,
    "goalId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suggestion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Schedule" (
    "id" TEXT NOT NULL,
    "timing" TEXT NOT NULL,
    "through" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3),
    "described" TEXT,
    "seenAt" TIMESTAMPTZ(3),
    "lookBy" TIMESTAMPTZ(3),
    "problem" TEXT,

    CONSTRAINT "Schedule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HookRequest" (
    "id" BIGSERIAL NOT NULL,
    "hook" TEXT NOT NULL,
    "envelope" JSONB NOT NULL,
    "body" BYTEA NOT NULL,
    "answer" JSONB,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "HookRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Watch" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "state" JSONB NOT NULL,
    "dueAt" TIMESTAMPTZ(3),

    CONSTRAINT "Watch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Round" (
    "id" TEXT NOT NULL,
    "watchId" TEXT,
    "project" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "number" INTEGER,
    "key" TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "dryRun" BOOLEAN NOT NULL DEFAULT false,
    "stage" TEXT NOT NULL DEFAULT 'queued',
    "state" JSONB,
    "findings" JSONB,
    "closing" TEXT,
    "askedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "openedAt" TIMESTAMPTZ(3),
    "closedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Round_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "WatchObject" (
    "watchId" TEXT NOT NULL,
    "object" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "state" JSONB NOT NULL,
    "by" TEXT,
    "changedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WatchObject_pkey" PRIMARY KEY ("watchId","object")
);

-- CreateTable
CREATE TABLE "WatchFeedback" (
    "watchId" TEXT NOT NULL,
    "object" TEXT NOT NULL,
    "episode" INTEGER NOT NULL,
    "mark" TEXT NOT NULL,
    "level" TEXT NOT NULL,
    "score" DOUBLE PRECISION,
    "userId" TEXT NOT NULL,
    "markedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WatchFeedback_pkey" PRIMARY KEY ("watchId","object","episode")
);

-- CreateTable
CREATE TABLE "WatchPush" (
    "id" SERIAL NOT NULL,
    "watchId" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "content" JSONB NOT NULL,
    "bytes" INTEGER NOT NULL,
    "roundId" TEXT NOT NULL,
    "judged" BOOLEAN NOT NULL DEFAULT false,
    "pushedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "WatchPush_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Certification_project_agent_createdAt_idx" ON "Certification"("project", "agent", "createdAt");

-- CreateIndex
CREATE INDEX "ReputationEvent_goal_idx" ON "ReputationEvent"("goal");

-- CreateIndex
CREATE INDEX "ReputationEvent_project_agent_receipt_idx" ON "ReputationEvent"("project", "agent", "receipt");

-- CreateIndex
CREATE UNIQUE INDEX "PlaybookRun_goalId_key" ON "PlaybookRun"("goalId");

-- CreateIndex
CREATE INDEX "PlaybookRun_project_playbook_sequence_idx" ON "PlaybookRun"("project", "playbook", "sequence");

-- CreateIndex
CREATE INDEX "PlaybookRun_pending_idx" ON "PlaybookRun"("pending");

-- CreateIndex
CREATE UNIQUE INDEX "PlaybookRun_project_playbook_kind_key_key" ON "PlaybookRun"("project", "playbook", "kind", "key");

-- CreateIndex
CREATE INDEX "Suggestion_project_createdAt_idx" ON "Suggestion"("project", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Suggestion_watchId_key_key" ON "Suggestion"("watchId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Watch_project_name_key" ON "Watch"("project", "name");

-- CreateIndex
CREATE INDEX "Round_watchId_askedAt_idx" ON "Round"("watchId", "askedAt");

-- CreateIndex
CREATE INDEX "Round_stage_idx" ON "Round"("stage");

-- CreateIndex
CREATE UNIQUE INDEX "Round_watchId_number_key" ON "Round"("watchId", "number");

-- CreateIndex
CREATE UNIQUE INDEX "Round_watchId_key_key" ON "Round"("watchId", "key");

-- CreateIndex
CREATE INDEX "WatchObject_watchId_status_changedAt_idx" ON "WatchObject"("watchId", "status", "changedAt");

-- CreateIndex
CREATE INDEX "WatchPush_watchId_judged_idx" ON "WatchPush"("watchId", "judged");

-- CreateIndex
CREATE UNIQUE INDEX "WatchPush_watchId_source_key_key" ON "WatchPush"("watchId", "source", "key");

-- AddForeignKey
ALTER TABLE "Certification" ADD CONSTRAINT "Certification_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PlaybookRun" ADD CONSTRAINT "PlaybookRun_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Round" ADD CONSTRAINT "Round_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WatchObject" ADD CONSTRAINT "WatchObject_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WatchFeedback" ADD CONSTRAINT "WatchFeedback_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WatchPush" ADD CONSTRAINT "WatchPush_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
