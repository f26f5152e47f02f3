# Example alert rules for Prometheus. deploy/server/prometheus.yml shows how to scrape the services.
#
# They take any job whose name starts with "wordrace". A gateway repeats what the game services say
# about the disk, the log and the backups, so those rules reduce all of the copies to one alert.
# To watch several installations from one Prometheus, add `by (YOUR_LABEL)` to each of them.
groups:
  - name: wordrace
    rules:
      - alert: WordraceNotScraped
        expr: absent(up{job=~"wordrace.*"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Prometheus scrapes no Wordrace service, so no other rule can fire.
          description: Add the three services under jobs whose names start with "wordrace".

      - alert: WordraceServiceDown
        expr: up{job=~"wordrace.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} at {{ $labels.instance }} doesn't answer."
          description: Run `wordrace status`, and read that service's log.

      - alert: WordraceDatabaseDown
        expr: wordrace_gateway_database_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A gateway can't use PostgreSQL. Races under way go on, but nobody can sign up.
          description: Run `wordrace status` for the cause.

      - alert: WordraceRequestsFailing
        expr: sum(rate(wordrace_gateway_refusals_total{code=~"unavailable|internal_fault"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Players' requests have kept failing for five minutes.
          description: Run `wordrace status`. If it finds nothing, read the services' logs.

      - alert: WordraceMovesSlow
        expr: >-
          sum(rate(wordrace_gateway_move_seconds_bucket{le="0.25"}[5m]))
          < 0.95 * sum(rate(wordrace_gateway_move_seconds_count[5m]))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of moves take more than 250 ms to be stored.
          description: Look at the machine's load, and at how long its disk takes to sync.

      - alert: WordraceLogFull
        expr: max(wordrace_log_full) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Moves are refused, because the log can't be written to.
          description: Run `wordrace status` to see whether the disk or the log's limit is the cause.

      # Each stream has an even share of the limit, and the fullest is ahead of the whole.
      - alert: WordraceLogNearlyFull
        expr: max(wordrace_log_bytes / wordrace_log_limit_bytes) > 0.7
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The log has used over 70% of its limit.
          description: Raise WORDRACE_LOG_MAX_BYTES or unset it, and restart a game service.

      # `wordrace status` warns at the same point. The disk's metrics need WORDRACE_DISK_PATH, which
      # `serve` sets.
      - alert: WordraceDiskLow
        expr: >-
          min(
            wordrace_disk_free_bytes < 5e9 and
            wordrace_disk_free_bytes < 0.2 * (wordrace_disk_free_bytes + wordrace_disk_used_bytes)
          )
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The log's disk has less than 5 GB free, and less than 20%.
          description: Make room on it. Moves are refused once it is full.

      # A day of history is long enough to even out a game night and the daily backup.
      - alert: WordraceDiskFilling
        expr: min(predict_linear(wordrace_disk_free_bytes[1d], 3 * 86400)) < 0
        for: 6h
        labels: {severity: warning}
        annotations:
          summary: At this rate, the log's disk will be full within three days.
          description: Find what is growing, or move to a larger disk.

      # The metric is 0 until the first backup, which a new installation gets an hour to make.
      - alert: WordraceBackupOverdue
        expr: time() - max(wordrace_last_backup_timestamp_seconds) > 26 * 3600
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: There has been no backup for over a day.
          description: Run `wordrace status` for the cause, and then `wordrace backup FILE`.

      - alert: WordraceDataLost
        expr: max(wordrace_log_lost_entries) > 0
        labels: {severity: critical}
        annotations:
          summary: The log has lost entries.
          description: Keep your earlier backups, and run `wordrace check`.

      - alert: WordraceDataDamaged
        expr: sum(wordrace_damaged_matches_total) > 0 or max(wordrace_projection_damaged_matches) > 0
        labels: {severity: critical}
        annotations:
          summary: Some stored matches can't be read.
          description: Keep your earlier backups, and run `wordrace check`.

      - alert: WordraceProjectionHalted
        expr: max(wordrace_projection_halted) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The leaderboards have stopped, because the log isn't the one that they were made from.
          description: Data may be lost. Run `wordrace check` before you rebuild or restore.

      - alert: WordraceProjectionBehind
        expr: max(wordrace_projection_lag_seconds) > 30
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The leaderboards are over 30 s behind the log.
          description: If that doesn't shrink, the leaderboard service's log says why.
