-- CreateTable
CREATE TABLE "Certification" (
    "goalId" TEXT NOT NULL,
    "project" TEXT NOT NULL,
    "agent" TEXT NOT NULL,
    "sightings" JSONB,
    "certificate" JSONB,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Certification_pkey" PRIMARY KEY ("goalId")
);

-- CreateIndex
CREATE INDEX "Certification_project_agent_createdAt_idx" ON "Certification"("project", "agent", "createdAt");

-- AddForeignKey
ALTER TABLE "Certification" ADD CONSTRAINT "Certification_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
