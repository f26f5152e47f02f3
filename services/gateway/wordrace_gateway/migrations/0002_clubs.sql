-- A club whose last member has gone keeps its row, but no name, code or key.
CREATE TABLE clubs (
    id text PRIMARY KEY,
    name text,
    code text UNIQUE,
    screen_key text,
    public boolean NOT NULL,
    closed boolean NOT NULL DEFAULT false,
    reactions boolean NOT NULL DEFAULT true,
    -- The `number` that was last given to a member.
    last_number integer NOT NULL DEFAULT 0,
    -- The game service has yet to hear that the club is gone.
    agenda_behind boolean NOT NULL DEFAULT false
);
CREATE INDEX clubs_agenda_behind ON clubs (id) WHERE agenda_behind;

-- `number` counts a club's members in the order of joining.
CREATE TABLE club_members (
    club_id text NOT NULL REFERENCES clubs,
    player_id text NOT NULL REFERENCES players,
    role text NOT NULL CHECK (role IN ('owner', 'host', 'member')),
    number integer NOT NULL,
    joined_ms bigint NOT NULL,
    PRIMARY KEY (club_id, player_id)
);
CREATE INDEX club_members_of_player ON club_members (player_id);
CREATE UNIQUE INDEX club_members_one_owner ON club_members (club_id) WHERE role = 'owner';

CREATE TABLE club_removals (
    club_id text NOT NULL REFERENCES clubs,
    player_id text NOT NULL REFERENCES players,
    removed_ms bigint NOT NULL,
    PRIMARY KEY (club_id, player_id)
);
CREATE INDEX club_removals_of_player ON club_removals (player_id);

-- These outlast membership, since past tournaments still list the player.
CREATE TABLE club_hidden_names (
    club_id text NOT NULL REFERENCES clubs,
    player_id text NOT NULL REFERENCES players,
    number integer NOT NULL,
    PRIMARY KEY (club_id, player_id)
);
CREATE INDEX club_hidden_names_of_player ON club_hidden_names (player_id);

-- A season ends when the next one starts.
CREATE TABLE club_seasons (
    club_id text NOT NULL REFERENCES clubs,
    number integer NOT NULL,
    started_ms bigint NOT NULL,
    PRIMARY KEY (club_id, number)
);

-- Each time that one of the site's moderators read a club.
CREATE TABLE club_readings (
    club_id text NOT NULL REFERENCES clubs,
    read_ms bigint NOT NULL,
    moderator text NOT NULL
);
CREATE INDEX club_readings_of_club ON club_readings (club_id, read_ms);

-- Every tournament that a player has asked to enter. clubs/outbox.py explains the orders.
CREATE TABLE tournament_entries (
    player_id text NOT NULL REFERENCES players,
    tournament_id text NOT NULL,
    club_id text NOT NULL REFERENCES clubs,
    entered_ms bigint NOT NULL,
    last_order bigint NOT NULL,
    -- The order of a `Bar` that the tournament has yet to hear.
    behind_order bigint,
    PRIMARY KEY (player_id, tournament_id)
);
CREATE INDEX tournament_entries_behind ON tournament_entries (player_id)
    WHERE behind_order IS NOT NULL;
