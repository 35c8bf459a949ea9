-- Prisma's schema cannot express triggers, so this migration is not generated.

CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only: % is refused', TG_TABLE_NAME, TG_OP
    USING ERRCODE = 'restrict_violation';
END $$;

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "LedgerEntry"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON "Receipt"
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();

-- The argument names the column that holds the Goal's id.
CREATE FUNCTION notify_goal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_goal', to_jsonb(NEW) ->> TG_ARGV[0]);
  RETURN NULL;
END $$;

CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Goal"
  FOR EACH ROW EXECUTE FUNCTION notify_goal('id');
CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Turn"
  FOR EACH ROW EXECUTE FUNCTION notify_goal('goalId');
CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Reservation"
  FOR EACH ROW EXECUTE FUNCTION notify_goal('goalId');
CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Gate"
  FOR EACH ROW EXECUTE FUNCTION notify_goal('goalId');
CREATE TRIGGER notify_goal AFTER INSERT ON "Receipt"
  FOR EACH ROW EXECUTE FUNCTION notify_goal('goalId');
CREATE TRIGGER notify_goal AFTER INSERT ON "LedgerEntry"
  FOR EACH ROW WHEN (starts_with(NEW.chain, 'goal_')) EXECUTE FUNCTION notify_goal('chain');

CREATE FUNCTION notify_goal_of_vote() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_goal', "goalId") FROM "Gate" WHERE id = NEW."gateId";
  RETURN NULL;
END $$;

CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Vote"
  FOR EACH ROW EXECUTE FUNCTION notify_goal_of_vote();

CREATE FUNCTION notify_outbox() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_outbox', '');
  RETURN NULL;
END $$;

CREATE TRIGGER notify_outbox AFTER INSERT ON "Outbox"
  FOR EACH STATEMENT EXECUTE FUNCTION notify_outbox();
