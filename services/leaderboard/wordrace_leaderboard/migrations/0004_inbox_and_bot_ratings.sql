-- This only adds, because the release before goes on using these tables during an upgrade.

-- What each match has for its players' inboxes. `sender_id` is empty if nobody sent it.
CREATE TABLE notices (
    player_id text COLLATE "C",
    state text COLLATE "C",
    at_ms bigint,
    match_id text COLLATE "C",
    sender_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (player_id, state, at_ms, match_id)
);

-- A tournament's state has no `end_reason` until it is over.
CREATE INDEX open_tournaments ON tournaments (club_id) WHERE strpos(state, '"end_reason":') = 0;

-- Bots' ratings were summed but shown on no board. Keys are as projections/boards.py makes them.
INSERT INTO places (player_id, board, key, score, match_id, games)
SELECT player_id, replace(topic, '.rating.', '.bot_rating.'),
       int8send(~mu # (1::bigint << 63)) || int8send(0::bigint) || convert_to(player_id, 'UTF8'),
       mu, '', games
FROM (SELECT player_id, topic,
             1500000 + coalesce(sum(amount) FILTER (WHERE name = 'mu_milli'), 0)::bigint AS mu,
             sum(amount) FILTER (WHERE name = 'games')::bigint AS games
      FROM tallies WHERE topic LIKE '%.rating.%:all'
      GROUP BY 1, 2 HAVING bool_or(name = 'games_as_bot')) AS rated
WHERE games > 0 AND player_id NOT IN (SELECT player_id FROM hidden);

-- Chunks of 512, of which the last also takes the remainder.
INSERT INTO chunks (board, start, size)
SELECT board, CASE WHEN n = 0 THEN '' ELSE key END,
       CASE WHEN n + 1024 > total THEN total - n ELSE 512 END
FROM (SELECT board, key, row_number() OVER (PARTITION BY board ORDER BY key) - 1 AS n,
             count(*) OVER (PARTITION BY board) AS total
      FROM places WHERE board LIKE '%.bot\_rating.%') AS numbered
WHERE n = 0 OR (n % 512 = 0 AND n + 512 <= total);
