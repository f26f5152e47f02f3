# Three NATS nodes, PostgreSQL, two of each service and a TLS proxy. See docs/cluster.md.
#   deploy/make-env play.example.org
#   docker compose --file deploy/compose.yaml up --detach --build --wait
name: wordrace

x-restarts: &restarts
  restart: unless-stopped
  logging: {driver: local}

x-nats-settings: &nats-settings
  NATS_LISTEN: '"0.0.0.0:4222"'
  NATS_CLUSTER_LISTEN: '"0.0.0.0:6222"'
  NATS_STORE: '"/data"'
  NATS_ROUTES: >-
    ["nats://route:${NATS_ROUTE_PASSWORD:?}@nats-1:6222",
    "nats://route:${NATS_ROUTE_PASSWORD:?}@nats-2:6222",
    "nats://route:${NATS_ROUTE_PASSWORD:?}@nats-3:6222"]
  NATS_ROUTE_PASSWORD: ${NATS_ROUTE_PASSWORD:?run deploy/make-env first}
  NATS_ADMIN_PASSWORD: ${NATS_ADMIN_PASSWORD:?run deploy/make-env first}
  NATS_GAME_PASSWORD: ${NATS_GAME_PASSWORD:?run deploy/make-env first}
  NATS_GATEWAY_PASSWORD: ${NATS_GATEWAY_PASSWORD:?run deploy/make-env first}
  NATS_LEADERBOARD_PASSWORD: ${NATS_LEADERBOARD_PASSWORD:?run deploy/make-env first}

x-nats: &nats
  <<: *restarts
  image: nats:2.15-alpine
  command: [--config, /etc/wordrace/cluster.conf, --http_port, "8222"]
  networks: [inside]
  healthcheck:
    test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:8222/healthz"]
    interval: 5s
    start_period: 60s

x-settings: &settings
  WORDRACE_REPLICAS: ${WORDRACE_REPLICAS:-3}
  WORDRACE_LOG_LEVEL: ${WORDRACE_LOG_LEVEL:-}

x-database: &database
  WORDRACE_DATABASE_URL: postgresql://wordrace:${POSTGRES_PASSWORD:?}@postgres:5432/wordrace

x-image: &image
  image: wordrace
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  networks: [inside]

x-wordrace: &wordrace
  <<: [*restarts, *image]
  tmpfs: ["/tmp:size=16m,mode=1777"]
  stop_grace_period: 30s
  depends_on:
    nats-1: {condition: service_healthy}
    nats-2: {condition: service_healthy}
    nats-3: {condition: service_healthy}
    postgres: {condition: service_healthy}
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - import urllib.request as r; r.urlopen("http://127.0.0.1:8000/readyz", timeout=4)
    interval: 10s
    start_period: 60s

x-game: &game
  <<: *wordrace
  command: [game]
  # It stays empty. Docker keeps all volumes on one disk, so this shows how full the log's is.
  volumes: ["disk:/disk:ro"]
  environment:
    <<: *settings
    WORDRACE_NATS_URL: "nats://game:${NATS_GAME_PASSWORD:?}@nats-1:4222,\
      nats://game:${NATS_GAME_PASSWORD:?}@nats-2:4222,\
      nats://game:${NATS_GAME_PASSWORD:?}@nats-3:4222"
    WORDRACE_HEALTH_PORT: "8000"
    WORDRACE_DISK_PATH: /disk
    WORDRACE_PARTITIONS: ${WORDRACE_PARTITIONS:-}
    WORDRACE_LOG_MAX_BYTES: ${WORDRACE_LOG_MAX_BYTES:-}
    WORDRACE_LOG_COMPRESSION: ${WORDRACE_LOG_COMPRESSION:-}
    WORDRACE_AUTO_SWITCH_ON: ${WORDRACE_AUTO_SWITCH_ON:-}
    WORDRACE_RATE_LIMITS: ${WORDRACE_RATE_LIMITS:-}
    WORDRACE_BACKUP_KEEP: ${WORDRACE_BACKUP_KEEP:-}
    WORDRACE_DEMO: ${WORDRACE_DEMO:-}

x-leaderboard: &leaderboard
  <<: *wordrace
  command: [leaderboard]
  environment:
    <<: [*settings, *database]
    WORDRACE_NATS_URL: "nats://leaderboard:${NATS_LEADERBOARD_PASSWORD:?}@nats-1:4222,\
      nats://leaderboard:${NATS_LEADERBOARD_PASSWORD:?}@nats-2:4222,\
      nats://leaderboard:${NATS_LEADERBOARD_PASSWORD:?}@nats-3:4222"
    WORDRACE_HEALTH_PORT: "8000"

x-gateway: &gateway
  <<: *wordrace
  command: [gateway]
  networks: [inside, front]
  ulimits: {nofile: 65536}
  environment:
    <<: [*settings, *database]
    WORDRACE_NATS_URL: "nats://gateway:${NATS_GATEWAY_PASSWORD:?}@nats-1:4222,\
      nats://gateway:${NATS_GATEWAY_PASSWORD:?}@nats-2:4222,\
      nats://gateway:${NATS_GATEWAY_PASSWORD:?}@nats-3:4222"
    WORDRACE_PUBLIC_URL: ${WORDRACE_PUBLIC_URL:-https://${DOMAIN:?}}
    WORDRACE_TRUSTED_PROXIES: ${FRONT_SUBNET:-172.30.77.0/28},${WORDRACE_TRUSTED_PROXIES:-}
    WORDRACE_DEMO: ${WORDRACE_DEMO:-}
    WORDRACE_RATE_LIMITS: ${WORDRACE_RATE_LIMITS:-}
    WORDRACE_LIMITS: ${WORDRACE_LIMITS:-}
    WORDRACE_EXEMPT_NETWORKS: ${WORDRACE_EXEMPT_NETWORKS:-}
    WORDRACE_STRIPE_PAYMENT_LINK: ${WORDRACE_STRIPE_PAYMENT_LINK:-}
    WORDRACE_STRIPE_PAYMENT_LINK_ID: ${WORDRACE_STRIPE_PAYMENT_LINK_ID:-}
    WORDRACE_STRIPE_WEBHOOK_SECRET: ${WORDRACE_STRIPE_WEBHOOK_SECRET:-}

x-tools: &tools
  <<: *image
  user: ${TOOLS_USER:-0:0}
  # There is no /tmp, so that a backup can't be saved where it would vanish with the container.
  working_dir: /backups
  volumes:
    - type: bind
      source: ${WORDRACE_BACKUP_DIR:-./backups}
      target: /backups
      bind: {create_host_path: true}
  environment:
    <<: [*settings, *database]
    # `check` sorts a large log in a temporary file.
    TMPDIR: /backups
    WORDRACE_BACKUP_KEEP: ${WORDRACE_BACKUP_KEEP:-}
    WORDRACE_LOG_MAX_BYTES: ${WORDRACE_LOG_MAX_BYTES:-}
    WORDRACE_LOG_COMPRESSION: ${WORDRACE_LOG_COMPRESSION:-}
    WORDRACE_NATS_URL: "nats://admin:${NATS_ADMIN_PASSWORD:?}@nats-1:4222,\
      nats://admin:${NATS_ADMIN_PASSWORD:?}@nats-2:4222,\
      nats://admin:${NATS_ADMIN_PASSWORD:?}@nats-3:4222"

services:
  nats-1:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-1}
    volumes: ["./nats:/etc/wordrace:ro", "nats-1:/data"]
  nats-2:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-2}
    volumes: ["./nats:/etc/wordrace:ro", "nats-2:/data"]
  nats-3:
    <<: *nats
    environment: {<<: *nats-settings, NATS_NAME: nats-3}
    volumes: ["./nats:/etc/wordrace:ro", "nats-3:/data"]

  postgres:
    <<: *restarts
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: wordrace
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/make-env first}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [inside]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wordrace]
      interval: 5s

  game-1:
    <<: *game
    build: {context: .., dockerfile: deploy/Dockerfile}
  game-2: *game
  leaderboard-1: *leaderboard
  leaderboard-2: *leaderboard
  gateway-1: *gateway
  gateway-2: *gateway

  proxy:
    <<: *restarts
    image: caddy:2-alpine
    environment:
      DOMAIN: ${DOMAIN:?run deploy/make-env first}
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "certificates:/data"]
    networks: [outside, front]

  # Saves one backup on each UTC day, so a restart doesn't push the older ones out. After a
  # failure it tries again in ten minutes.
  backup:
    <<: [*restarts, *tools]
    depends_on:
      game-1: {condition: service_healthy}
      leaderboard-1: {condition: service_healthy}
      gateway-1: {condition: service_healthy}
    entrypoint: [sh, -c]
    command:
      - |
        trap exit TERM
        while true; do
          set -- wordrace-*-"$$(date -u +%F)"T*.backup
          [ -e "$$1" ] || [ "$$WORDRACE_BACKUP_KEEP" = 0 ] || wordrace backup /backups
          sleep 600 & wait
        done

  # Never started by `up`. It runs the host's commands:
  #   docker compose --file deploy/compose.yaml run --rm tools status
  tools:
    <<: *tools
    profiles: [tools]

networks:
  inside: {internal: true}
  # Only the proxy and the gateways are here, so the gateways may believe forwarded addresses.
  front:
    internal: true
    ipam:
      config: [{subnet: "${FRONT_SUBNET:-172.30.77.0/28}"}]
  # Without IPv6 here, Docker would relay every IPv6 player to the proxy from one address.
  outside:
    enable_ipv6: ${IPV6:-true}

volumes: {nats-1: {}, nats-2: {}, nats-3: {}, postgres: {}, certificates: {}, disk: {}}
