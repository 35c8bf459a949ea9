-- CreateTable
CREATE TABLE "LearnedRequest" (
    "id" SERIAL NOT NULL,
    "project" TEXT NOT NULL,
    "capability" TEXT NOT NULL,
    "request" TEXT NOT NULL,

    CONSTRAINT "LearnedRequest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Embedding" (
    "space" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "vector" BYTEA NOT NULL,

    CONSTRAINT "Embedding_pkey" PRIMARY KEY ("space","text")
);

-- CreateTable
CREATE TABLE "SearchBasis" (
    "search" TEXT NOT NULL,
    "embedded" BOOLEAN NOT NULL,

    CONSTRAINT "SearchBasis_pkey" PRIMARY KEY ("search")
);

-- CreateIndex
CREATE UNIQUE INDEX "LearnedRequest_project_capability_request_key" ON "LearnedRequest"("project", "capability", "request");
