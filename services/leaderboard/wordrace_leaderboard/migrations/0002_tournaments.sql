-- This only adds, because the release before goes on using these tables during an upgrade.

-- `state` is the tournament as folded so far, with no seed or deal in it. `summary` is its row in
-- a list. `tier` and `position` are set while it is on the list of public tournaments.
CREATE TABLE tournaments (
    id text COLLATE "C" PRIMARY KEY,
    club_id text COLLATE "C" NOT NULL,
    state text NOT NULL,
    summary text NOT NULL,
    finished_ms bigint,
    tier integer,
    position bigint
);
CREATE INDEX past_tournaments ON tournaments (club_id, finished_ms, id)
    WHERE finished_ms IS NOT NULL;
CREATE INDEX public_tournaments ON tournaments (tier, position, id) WHERE tier IS NOT NULL;

-- The standings of finished tournaments, which a season sums.
CREATE TABLE results (
    club_id text COLLATE "C",
    finished_ms bigint,
    tournament_id text COLLATE "C",
    player_id text COLLATE "C",
    points integer NOT NULL,
    won boolean NOT NULL,
    played boolean NOT NULL,
    PRIMARY KEY (club_id, finished_ms, tournament_id, player_id)
);
