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
    "gateId" TEXT,
    "goalId" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suggestion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Suggestion_project_createdAt_idx" ON "Suggestion"("project", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Suggestion_watchId_key_key" ON "Suggestion"("watchId", "key");
