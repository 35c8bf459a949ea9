-- AlterTable
ALTER TABLE "Gate" ADD COLUMN     "committedIn" TEXT,
ADD COLUMN     "told" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Vote" ADD COLUMN     "choice" TEXT;
