-- This only adds, because the release before goes on using these tables during an upgrade.

-- The player takes challenges only from past rivals and clubmates.
ALTER TABLE players ADD COLUMN known_only boolean NOT NULL DEFAULT false;
CREATE INDEX players_by_name ON players (caseless_key COLLATE "C");

CREATE TABLE blocks (
    player_id text NOT NULL REFERENCES players,
    blocked_id text NOT NULL REFERENCES players,
    blocked_ms bigint NOT NULL,
    PRIMARY KEY (player_id, blocked_id)
);
CREATE INDEX blocks_of_blocked ON blocks (blocked_id, blocked_ms);

-- The inbox is made from the log. Only what has been read of it is kept here.
CREATE TABLE inbox_reads (
    player_id text NOT NULL REFERENCES players,
    item_id text NOT NULL,
    read_ms bigint NOT NULL,
    PRIMARY KEY (player_id, item_id)
);
