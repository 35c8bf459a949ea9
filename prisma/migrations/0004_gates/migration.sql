UPDATE "Gate" SET project = "Goal".project, title = "Goal".title
  FROM "Goal" WHERE "Goal".id = "Gate"."goalId";

-- A gate with no Goal is announced under its own id.
CREATE FUNCTION notify_gate() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_goal', coalesce(NEW."goalId", NEW.id));
  RETURN NULL;
END $$;

DROP TRIGGER notify_goal ON "Gate";
CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE ON "Gate"
  FOR EACH ROW EXECUTE FUNCTION notify_gate();

CREATE OR REPLACE FUNCTION notify_goal_of_vote() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_goal', coalesce("goalId", id)) FROM "Gate"
    WHERE id = coalesce(NEW."gateId", OLD."gateId");
  RETURN NULL;
END $$;

DROP TRIGGER notify_goal ON "Vote";
CREATE TRIGGER notify_goal AFTER INSERT OR UPDATE OR DELETE ON "Vote"
  FOR EACH ROW EXECUTE FUNCTION notify_goal_of_vote();
