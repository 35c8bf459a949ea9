-- Rows from before there were positions got theirs in the order that they lie on disk. Put them in
-- order of time, but never ahead of an earlier link of their chain: two hosts' clocks may differ.
ALTER TABLE "LedgerEntry" DISABLE TRIGGER append_only;
UPDATE "LedgerEntry" entry SET position = ordered.position
FROM (
  SELECT chain, sequence, row_number() OVER (ORDER BY reached, chain, sequence) AS position
  FROM (
    SELECT chain, sequence, max(at) OVER (PARTITION BY chain ORDER BY sequence) AS reached
    FROM "LedgerEntry"
  ) timed
) ordered
WHERE entry.chain = ordered.chain AND entry.sequence = ordered.sequence;
ALTER TABLE "LedgerEntry" ENABLE TRIGGER append_only;

-- The first checkpoint signs the chains that are already there.
INSERT INTO "UnsignedLink" (chain, sequence, digest)
SELECT DISTINCT ON (chain) chain, sequence, digest FROM "LedgerEntry" ORDER BY chain, sequence DESC;
