-- AlterTable
ALTER TABLE "Goal" ADD COLUMN     "limitCalls" INTEGER;

-- AlterTable
ALTER TABLE "Spending" ADD COLUMN     "calls" INTEGER NOT NULL DEFAULT 0;
