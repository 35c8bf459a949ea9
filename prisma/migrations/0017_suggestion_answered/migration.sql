-- AlterTable
ALTER TABLE "Suggestion" ADD COLUMN     "answeredAt" TIMESTAMPTZ(3);
