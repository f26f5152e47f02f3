-- This only adds, because the release before goes on using these tables during an upgrade.

-- The scores that count in statistics and are on no board. `topic` is that of their tallies.
CREATE TABLE unranked (
    player_id text COLLATE "C",
    topic text COLLATE "C",
    match_id text COLLATE "C",
    score bigint NOT NULL,
    PRIMARY KEY (player_id, topic, match_id)
);
CREATE INDEX unranked_in_order ON unranked (player_id, topic, score DESC, match_id);

-- The rest works out, from the stored states, what projecting their entries would have written.
-- A broken state is passed over, and is left for `wordrace check` to report.
CREATE FUNCTION parsed(state text) RETURNS jsonb LANGUAGE plpgsql AS $$
BEGIN
    RETURN state::jsonb;
EXCEPTION WHEN data_exception THEN
    RETURN NULL;
END $$;

CREATE UNLOGGED TABLE counted_seats AS
SELECT seat ->> 'player_id' AS player_id,
       concat(CASE WHEN match #>> '{round,public}' = 'false' THEN 'private:' END,
              match ->> 'game', '.', match ->> 'mode', '.', match ->> 'level') AS topic,
       id AS match_id,
       (seat #>> '{scored,score}')::bigint AS score,
       (seat #>> '{ranked,score}')::bigint AS ranked_score,
       match -> 'winners' @> number::jsonb AND jsonb_array_length(match -> 'winners') > 1 AS shared
FROM matches, parsed(state) AS match, jsonb_each(match -> 'seats') AS seats (number, seat)
WHERE CASE WHEN match ? 'round' THEN match ->> 'status' = 'finished' AND match ? 'round_closed'
           ELSE match ->> 'mode' <> 'challenge' OR match ->> 'status' IN ('finished', 'cancelled')
      END;

INSERT INTO unranked
SELECT player_id, topic, match_id, score FROM counted_seats
WHERE score IS NOT NULL AND score IS DISTINCT FROM ranked_score;

WITH round_scores AS (
    SELECT id, number, scored ->> 'player_id' AS player_id, (scored ->> 'score')::bigint AS score,
           concat(CASE WHEN tournament #>> '{created,public}' = 'false' THEN 'private:' END,
                  plan ->> 'game', '.challenge.', plan ->> 'level') AS topic
    FROM tournaments, parsed(state) AS tournament,
         jsonb_array_elements(tournament -> 'rounds') WITH ORDINALITY AS rounds (round, number),
         jsonb_array_elements(round -> 'scores') AS scored,
         jsonb_extract_path(tournament, 'created', 'rounds', (number - 1)::text) AS plan,
         jsonb_extract_path(tournament, 'entrants', scored ->> 'player_id') AS entrant
    WHERE entrant ? 'number' AND NOT entrant ?| '{banned,removed}'
      AND (entrant ? 'seated' OR NOT entrant ? 'away')
      AND NOT coalesce(round -> 'voided' ? (scored ->> 'player_id'), false)
), shared_wins AS (
    SELECT player_id, topic FROM counted_seats WHERE shared
    UNION ALL
    SELECT player_id, topic FROM (
        SELECT *, max(score) OVER (PARTITION BY id, number) AS top,
               count(*) OVER (PARTITION BY id, number, score) AS equals
        FROM round_scores) AS compared
    WHERE score = top AND equals > 1
)
INSERT INTO tallies SELECT player_id, topic, 'shared_wins', count(*) FROM shared_wins GROUP BY 1, 2;

DROP TABLE counted_seats;
DROP FUNCTION parsed;
