-- CreateTable
CREATE TABLE "Allotment" (
    "goalId" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "limits" JSONB NOT NULL,
    "spentBefore" JSONB NOT NULL,

    CONSTRAINT "Allotment_pkey" PRIMARY KEY ("goalId","agent")
);
