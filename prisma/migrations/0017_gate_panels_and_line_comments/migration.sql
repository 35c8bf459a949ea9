-- AlterTable
ALTER TABLE "Gate" ADD COLUMN     "panel" TEXT;

-- AlterTable
ALTER TABLE "Vote" ADD COLUMN     "lineComments" JSONB;
