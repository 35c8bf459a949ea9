-- CreateTable
CREATE TABLE "KernelNote" (
    "goalId" TEXT NOT NULL,
    "turn" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "sequence" INTEGER NOT NULL,
    "entry" TEXT NOT NULL,

    CONSTRAINT "KernelNote_pkey" PRIMARY KEY ("goalId","turn","attempt","sequence")
);
