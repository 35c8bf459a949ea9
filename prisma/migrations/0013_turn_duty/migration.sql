-- AlterTable
ALTER TABLE "Turn" ADD COLUMN     "duty" JSONB NOT NULL DEFAULT '{"kind": "write"}';
