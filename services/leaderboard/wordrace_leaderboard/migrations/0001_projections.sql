-- Everything here is made from the log, and `wordrace rebuild` makes it again.

-- The last entry projected from each partition. `fingerprint` is a hash of that entry.
CREATE TABLE cursors (
    partition integer PRIMARY KEY,
    sequence bigint NOT NULL,
    fingerprint bytea NOT NULL
);

-- `state` is the match as folded so far. `billing` is set while it is on the list of live races.
CREATE TABLE matches (
    id text COLLATE "C" PRIMARY KEY,
    state text NOT NULL,
    billing bigint,
    created_ms bigint NOT NULL
);
CREATE INDEX live_matches ON matches (billing DESC, created_ms DESC, id) WHERE billing IS NOT NULL;

-- The first entry of a subject that could not be projected.
CREATE TABLE damaged (
    key text COLLATE "C" PRIMARY KEY,
    sequence bigint NOT NULL,
    reason text NOT NULL
);

CREATE TABLE hidden (
    player_id text COLLATE "C" PRIMARY KEY
);

-- `limited` says that the match counts toward this player's limit on open matches.
CREATE TABLE seats (
    player_id text COLLATE "C",
    created_ms bigint,
    match_id text COLLATE "C",
    open boolean NOT NULL,
    public boolean NOT NULL,
    limited boolean NOT NULL,
    PRIMARY KEY (player_id, created_ms, match_id)
);
CREATE INDEX open_seats ON seats (player_id, created_ms, match_id) WHERE open;

-- A series is GAME.MODE.LEVEL.
CREATE TABLE dailies (
    player_id text COLLATE "C",
    series text COLLATE "C",
    day date,
    match_id text COLLATE "C",
    score bigint,
    finished boolean NOT NULL,
    on_day boolean NOT NULL,
    PRIMARY KEY (player_id, series, day, match_id)
);

-- Statistics, ratings and head-to-head records: sums, which come out alike in any order.
-- A sum of 0 has no row.
CREATE TABLE tallies (
    player_id text COLLATE "C",
    topic text COLLATE "C",
    name text COLLATE "C",
    amount bigint NOT NULL,
    PRIMARY KEY (player_id, topic, name)
);

-- Every score that counts, so that the next best is at hand when one is lowered or voided.
-- A board is GAME.MODE.LEVEL:PERIOD, and keys sort best first.
CREATE TABLE scores (
    player_id text COLLATE "C",
    board text COLLATE "C",
    key bytea,
    match_id text COLLATE "C",
    score bigint NOT NULL,
    PRIMARY KEY (player_id, board, key, match_id)
);

-- What the boards show. On a rating board `score` is the skill's mu, in thousandths.
CREATE TABLE places (
    player_id text COLLATE "C",
    board text COLLATE "C",
    key bytea NOT NULL,
    score bigint NOT NULL,
    match_id text COLLATE "C" NOT NULL,
    games bigint NOT NULL,
    PRIMARY KEY (player_id, board)
);
CREATE UNIQUE INDEX places_in_order ON places (board, key);

-- How many places have a key from `start` up to the next chunk's.
CREATE TABLE chunks (
    board text COLLATE "C",
    start bytea,
    size integer NOT NULL,
    PRIMARY KEY (board, start)
) WITH (fillfactor = 70);
