-- CreateTable
CREATE TABLE "Watch" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "state" JSONB NOT NULL,
    "queue" TEXT,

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

-- AddForeignKey
ALTER TABLE "Round" ADD CONSTRAINT "Round_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WatchObject" ADD CONSTRAINT "WatchObject_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "WatchFeedback" ADD CONSTRAINT "WatchFeedback_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
