-- CreateTable
CREATE TABLE "TrackedPullRequest" (
    "goalId" TEXT NOT NULL,
    "gateId" TEXT NOT NULL,
    "index" INTEGER NOT NULL,
    "etag" TEXT,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "since" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "dueAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TrackedPullRequest_pkey" PRIMARY KEY ("goalId","gateId","index")
);

-- CreateIndex
CREATE INDEX "TrackedPullRequest_dueAt_idx" ON "TrackedPullRequest"("dueAt");
