-- AlterTable
ALTER TABLE "Credential" ADD COLUMN     "mintedById" TEXT,
ADD COLUMN     "name" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Gate" ADD COLUMN     "decision" TEXT,
ADD COLUMN     "escalated" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
ADD COLUMN     "project" TEXT NOT NULL DEFAULT 'default',
ADD COLUMN     "remindedAt" TIMESTAMPTZ(3),
ADD COLUMN     "reminders" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "stranded" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "supersededBy" TEXT,
ADD COLUMN     "title" TEXT NOT NULL DEFAULT '',
ALTER COLUMN "goalId" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Goal" ADD COLUMN     "limitPerAgent" JSONB;

-- AlterTable
ALTER TABLE "LedgerEntry" ADD COLUMN     "position" SERIAL NOT NULL;

-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "continues" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "held" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "queuedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- AlterTable
ALTER TABLE "User" ADD COLUMN     "groups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "invitedById" TEXT,
ADD COLUMN     "mappedGroups" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "oidcIssuer" TEXT,
ADD COLUMN     "oidcSubject" TEXT,
ADD COLUMN     "passwordHash" TEXT,
ADD COLUMN     "signedInAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Vote" ADD COLUMN     "groups" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "Spending" (
    "goalId" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "quarter" TIMESTAMPTZ(3) NOT NULL,
    "project" TEXT NOT NULL,
    "microUsd" BIGINT NOT NULL DEFAULT 0,
    "tokens" BIGINT NOT NULL DEFAULT 0,
    "timeMs" BIGINT NOT NULL DEFAULT 0,
    "turns" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Spending_pkey" PRIMARY KEY ("goalId","agent","quarter")
);

-- CreateTable
CREATE TABLE "BudgetAlert" (
    "digest" TEXT NOT NULL,
    "periodStart" TIMESTAMPTZ(3) NOT NULL,
    "type" TEXT NOT NULL,

    CONSTRAINT "BudgetAlert_pkey" PRIMARY KEY ("digest","periodStart","type")
);

-- CreateTable
CREATE TABLE "Pause" (
    "project" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "by" TEXT NOT NULL,
    "pausedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Pause_pkey" PRIMARY KEY ("project","agent")
);

-- CreateTable
CREATE TABLE "Announcement" (
    "id" TEXT NOT NULL,
    "content" JSONB NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "availableAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Announcement_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "laneId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "medium" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "userId" TEXT,
    "cardId" TEXT,
    "content" JSONB NOT NULL,
    "body" TEXT,
    "status" TEXT NOT NULL DEFAULT 'pending',
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "detail" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "queuedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "availableAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lane" (
    "id" TEXT NOT NULL,
    "holder" TEXT,
    "availableAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Lane_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SlackCard" (
    "id" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "connection" TEXT NOT NULL,
    "recipient" TEXT NOT NULL,
    "conversation" TEXT NOT NULL,
    "ts" TEXT NOT NULL,
    "content" JSONB NOT NULL,
    "gateIds" TEXT[],
    "progress" INTEGER NOT NULL,
    "live" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SlackCard_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Upload" (
    "project" TEXT NOT NULL,
    "digest" TEXT NOT NULL,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("project","digest")
);

-- CreateTable
CREATE TABLE "UnsignedLink" (
    "chain" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL,
    "digest" TEXT NOT NULL,

    CONSTRAINT "UnsignedLink_pkey" PRIMARY KEY ("chain","sequence")
);

-- CreateTable
CREATE TABLE "MappedRole" (
    "userId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "role" TEXT NOT NULL,

    CONSTRAINT "MappedRole_pkey" PRIMARY KEY ("userId","project")
);

-- CreateTable
CREATE TABLE "Project" (
    "name" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "SignInCount" (
    "key" TEXT NOT NULL,
    "tries" INTEGER NOT NULL,
    "resetAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SignInCount_pkey" PRIMARY KEY ("key")
);

-- CreateIndex
CREATE INDEX "Spending_quarter_idx" ON "Spending"("quarter");

-- CreateIndex
CREATE INDEX "Spending_project_quarter_idx" ON "Spending"("project", "quarter");

-- CreateIndex
CREATE INDEX "Delivery_status_availableAt_idx" ON "Delivery"("status", "availableAt");

-- CreateIndex
CREATE INDEX "Delivery_project_createdAt_idx" ON "Delivery"("project", "createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Delivery_laneId_key_key" ON "Delivery"("laneId", "key");

-- CreateIndex
CREATE INDEX "SlackCard_live_idx" ON "SlackCard"("live");

-- CreateIndex
CREATE INDEX "SignInCount_resetAt_idx" ON "SignInCount"("resetAt");

-- CreateIndex
CREATE INDEX "LedgerEntry_position_idx" ON "LedgerEntry"("position");

-- CreateIndex
CREATE INDEX "Turn_status_idx" ON "Turn"("status");

-- CreateIndex
CREATE UNIQUE INDEX "User_oidcIssuer_oidcSubject_key" ON "User"("oidcIssuer", "oidcSubject");

-- AddForeignKey
ALTER TABLE "Spending" ADD CONSTRAINT "Spending_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_laneId_fkey" FOREIGN KEY ("laneId") REFERENCES "Lane"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MappedRole" ADD CONSTRAINT "MappedRole_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
