-- CreateTable
CREATE TABLE "Schedule" (
    "id" TEXT NOT NULL,
    "timing" TEXT NOT NULL,
    "through" TIMESTAMPTZ(3) NOT NULL,
    "dueAt" TIMESTAMPTZ(3),
    "described" TEXT,
    "seenAt" TIMESTAMPTZ(3),
    "lookBy" TIMESTAMPTZ(3),
    "problem" TEXT,

    CONSTRAINT "Schedule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HookRequest" (
    "id" BIGSERIAL NOT NULL,
    "hook" TEXT NOT NULL,
    "envelope" JSONB NOT NULL,
    "body" BYTEA NOT NULL,
    "answer" JSONB,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "HookRequest_pkey" PRIMARY KEY ("id")
);
