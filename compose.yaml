# Countersign on one machine. This file has never been run. See docs/operations/production.md.
#
#   echo "POSTGRES_PASSWORD=$(openssl rand -hex 24)" > .env
#   docker compose up --detach --build
#   docker compose exec worker sh -c \
#     'COUNTERSIGN_URL=http://console:4717 COUNTERSIGN_TOKEN=$(cat /data/owner-token) countersign link'

x-environment: &environment
  DATABASE_URL: postgresql://countersign:${POSTGRES_PASSWORD:?Put one in .env}@postgres/countersign
  COUNTERSIGN_PUBLIC_URL: ${COUNTERSIGN_PUBLIC_URL:-http://127.0.0.1:4717}
  COUNTERSIGN_MONITOR_PORT: "9464"

x-countersign: &countersign
  build: .
  init: true
  restart: unless-stopped
  depends_on:
    postgres: { condition: service_healthy }
  healthcheck:
    test:
      - CMD
      - node
      - --eval
      - "fetch('http://127.0.0.1:9464/ready').then(({ ok }) => process.exit(ok ? 0 : 1))"

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: countersign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, countersign]
      interval: 5s

  # The development server. For more than one machine, use a cluster or Temporal Cloud.
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    command: >-
      server start-dev --headless --ip 0.0.0.0 --db-filename /home/temporal/temporal.db
      --sqlite-pragma journal_mode=WAL --sqlite-pragma synchronous=FULL
      --dynamic-config-value history.transferProcessorMaxPollRPS=1000
    volumes: ["temporal:/home/temporal"]

  worker:
    <<: *countersign
    command: [worker]
    # Add the secrets that your definitions refer to.
    environment:
      <<: *environment
      TEMPORAL_ADDRESS: temporal:7233
      COUNTERSIGN_SHUTDOWN_SECONDS: "300"
    stop_grace_period: 310s
    volumes: ["worker:/data"]
    # bubblewrap makes namespaces and mounts /proc.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  console:
    <<: *countersign
    command: [console, --host, 0.0.0.0]
    environment: *environment
    ports: ["127.0.0.1:4717:4717"]

volumes:
  postgres:
  temporal:
  worker:
