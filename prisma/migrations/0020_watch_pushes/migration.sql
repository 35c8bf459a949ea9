-- AlterTable
ALTER TABLE "Watch" DROP COLUMN "queue",
ADD COLUMN     "dueAt" TIMESTAMPTZ(3);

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
CREATE INDEX "WatchPush_watchId_judged_idx" ON "WatchPush"("watchId", "judged");

-- CreateIndex
CREATE UNIQUE INDEX "WatchPush_watchId_source_key_key" ON "WatchPush"("watchId", "source", "key");

-- AddForeignKey
ALTER TABLE "WatchPush" ADD CONSTRAINT "WatchPush_watchId_fkey" FOREIGN KEY ("watchId") REFERENCES "Watch"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
