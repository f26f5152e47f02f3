-- This only adds, because the release before goes on using these tables during an upgrade.

ALTER TABLE players
    ADD COLUMN moderator boolean NOT NULL DEFAULT false,
    ADD COLUMN ban_reason text NOT NULL DEFAULT '',
    -- A moderator chose the name.
    ADD COLUMN name_locked boolean NOT NULL DEFAULT false,
    -- It was a moderator who set `bot`, and the log has yet to hear of the latest change to that.
    ADD COLUMN marked boolean NOT NULL DEFAULT false,
    ADD COLUMN mark_behind boolean NOT NULL DEFAULT false;
CREATE INDEX players_mark_behind ON players (id) WHERE mark_behind;
CREATE INDEX players_by_time ON players (created_ms);

-- `shut` is a moderator's doing. `closed` is a host's, and only keeps newcomers out.
ALTER TABLE clubs
    ADD COLUMN shut boolean NOT NULL DEFAULT false,
    ADD COLUMN name_locked boolean NOT NULL DEFAULT false;

-- Each action sets one `aspect` of a player, a club, a score or a report, from `before` to `after`.
-- Those two are JSON, and are null once they have been erased. `by_name` is for the command line.
CREATE TABLE actions (
    id bigserial PRIMARY KEY,
    at_ms bigint NOT NULL,
    by_id text REFERENCES players,
    by_name text,
    action text NOT NULL,
    aspect text NOT NULL,
    player_id text REFERENCES players,
    club_id text REFERENCES clubs,
    match_id text,
    report_id text,
    reason text NOT NULL,
    before text,
    after text,
    confirmed boolean NOT NULL,
    undone_ms bigint,
    undone_by_id text REFERENCES players,
    undone_by_name text
);
CREATE INDEX actions_on_player ON actions (player_id, id);
CREATE INDEX actions_on_club ON actions (club_id, id);
CREATE INDEX actions_on_match ON actions (match_id, id);

-- `name` is what the player or the club was called at the time.
CREATE TABLE reports (
    id text PRIMARY KEY,
    number bigserial UNIQUE,
    at_ms bigint NOT NULL,
    reporter_id text NOT NULL REFERENCES players,
    player_id text REFERENCES players,
    club_id text REFERENCES clubs,
    match_id text,
    reason text NOT NULL,
    name text NOT NULL,
    closed_by bigint REFERENCES actions,
    CHECK ((player_id IS NULL) <> (club_id IS NULL))
);
CREATE INDEX open_reports ON reports (number) WHERE closed_by IS NULL;
CREATE INDEX reports_by_player ON reports (reporter_id);
CREATE INDEX reports_of_player ON reports (player_id);
CREATE INDEX reports_of_club ON reports (club_id);
