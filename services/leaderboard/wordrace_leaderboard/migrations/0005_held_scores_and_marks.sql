-- This only adds, because the release before goes on using these tables during an upgrade.

-- The scores that wait for a moderator.
CREATE TABLE held (
    at_ms bigint,
    match_id text COLLATE "C",
    player_id text COLLATE "C",
    PRIMARY KEY (at_ms, match_id, player_id)
);

-- A moderator's latest word on whether a player is a bot.
CREATE TABLE marks (
    player_id text COLLATE "C" PRIMARY KEY,
    bot boolean NOT NULL
);

-- For a day's activity.
CREATE INDEX seats_by_time ON seats (created_ms);
