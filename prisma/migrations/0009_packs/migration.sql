-- CreateTable
CREATE TABLE "PackInspection" (
    "id" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "answer" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "claimedAt" TIMESTAMPTZ(3),

    CONSTRAINT "PackInspection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SuspendedTool" (
    "project" TEXT NOT NULL,
    "pack" TEXT NOT NULL,
    "server" TEXT NOT NULL,
    "digest" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "since" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SuspendedTool_pkey" PRIMARY KEY ("project","pack","server","digest")
);
