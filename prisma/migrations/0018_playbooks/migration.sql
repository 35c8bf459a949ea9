-- AlterTable
ALTER TABLE "Goal" ADD COLUMN     "playbook" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "watch" TEXT NOT NULL DEFAULT '';

-- AlterTable
ALTER TABLE "Pause" DROP CONSTRAINT "Pause_pkey",
ADD COLUMN     "playbook" TEXT NOT NULL DEFAULT '',
ADD COLUMN     "watch" TEXT NOT NULL DEFAULT '',
ADD CONSTRAINT "Pause_pkey" PRIMARY KEY ("project", "agent", "playbook", "watch");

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

-- CreateIndex
CREATE UNIQUE INDEX "PlaybookRun_goalId_key" ON "PlaybookRun"("goalId");

-- CreateIndex
CREATE INDEX "PlaybookRun_project_playbook_sequence_idx" ON "PlaybookRun"("project", "playbook", "sequence");

-- CreateIndex
CREATE INDEX "PlaybookRun_pending_idx" ON "PlaybookRun"("pending");

-- CreateIndex
CREATE UNIQUE INDEX "PlaybookRun_project_playbook_kind_key_key" ON "PlaybookRun"("project", "playbook", "kind", "key");

-- AddForeignKey
ALTER TABLE "PlaybookRun" ADD CONSTRAINT "PlaybookRun_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE SET NULL ON UPDATE CASCADE;
