-- Times are Unix milliseconds by the service's clock. An erased player keeps only an id.
CREATE TABLE players (
    id text PRIMARY KEY,
    name text,
    shape_key text UNIQUE,
    caseless_key text UNIQUE,
    bot boolean NOT NULL,
    created_ms bigint NOT NULL,
    banned boolean NOT NULL DEFAULT false,
    erased boolean NOT NULL DEFAULT false,
    -- The log has yet to hear that this player was banned, let back or erased.
    log_behind boolean NOT NULL DEFAULT false,
    recovery_hash bytea UNIQUE,
    link_hash bytea UNIQUE,
    link_expires_ms bigint
);
CREATE INDEX players_log_behind ON players (id) WHERE log_behind;

CREATE TABLE credentials (
    hash bytea PRIMARY KEY,
    player_id text NOT NULL REFERENCES players,
    created_ms bigint NOT NULL
);
CREATE INDEX credentials_of_player ON credentials (player_id);

-- `source` is Stripe's payment, or "admin:" and an id. A row with no player stops a payment from
-- granting anything: it was refunded before we heard of it, or its player is erased.
CREATE TABLE pro_spells (
    source text PRIMARY KEY,
    player_id text REFERENCES players,
    from_ms bigint NOT NULL,
    until_ms bigint
);
CREATE INDEX pro_spells_of_player ON pro_spells (player_id);
