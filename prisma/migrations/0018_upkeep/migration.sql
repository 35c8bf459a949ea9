-- AlterTable
ALTER TABLE "Goal" ADD COLUMN     "purgedAt" TIMESTAMPTZ(3),
ADD COLUMN     "restored" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "trace" TEXT;

-- CreateTable
CREATE TABLE "BlobUse" (
    "digest" TEXT NOT NULL,
    "chain" TEXT NOT NULL,

    CONSTRAINT "BlobUse_pkey" PRIMARY KEY ("digest","chain")
);

-- CreateTable
CREATE TABLE "BlobUseMark" (
    "id" INTEGER NOT NULL DEFAULT 1,
    "position" INTEGER NOT NULL,

    CONSTRAINT "BlobUseMark_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Goal_purgedAt_closedAt_idx" ON "Goal"("purgedAt", "closedAt");
