-- A run that is queued or skipped changes no Goal, and live pages must still show it.
CREATE FUNCTION notify_playbook() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  PERFORM pg_notify('countersign_goal', 'playbook:' || NEW.playbook);
  RETURN NULL;
END $$;

CREATE TRIGGER notify_playbook AFTER INSERT OR UPDATE ON "PlaybookRun"
  FOR EACH ROW EXECUTE FUNCTION notify_playbook();
