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

-- CreateIndex
CREATE INDEX "ReputationEvent_goal_idx" ON "ReputationEvent"("goal");

-- CreateIndex
CREATE INDEX "ReputationEvent_project_agent_receipt_idx" ON "ReputationEvent"("project", "agent", "receipt");
