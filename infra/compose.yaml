# The team's server. docs/team-server.md says how to start, upgrade and back it up.
name: agent-continuity

x-product: &product
  build:
    context: ..
    dockerfile: infra/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment:
    AGENT_CONTINUITY_DATABASE_URL: postgres://continuity:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in infra/.env}@postgres/continuity
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in infra/.env}@redis
    AGENT_CONTINUITY_HOSTS: ${AGENT_CONTINUITY_HOSTS:-}
    AGENT_CONTINUITY_RATE_LIMIT: ${AGENT_CONTINUITY_RATE_LIMIT:-}
    AGENT_CONTINUITY_HEALTH_FILE: /tmp/healthy
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: continuity
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in infra/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, continuity]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    # Nothing is saved: the queue holds only hints, which the sweep makes again.
    command: [redis-server, --maxmemory-policy, noeviction, --save, "", --requirepass, "${REDIS_PASSWORD:?}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      retries: 12

  api:
    <<: *product
    command: [serve, --host, 0.0.0.0, --port, "7411"]
    ports:
      # Loopback only: put a proxy that speaks HTTPS in front.
      - 127.0.0.1:7411:7411
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:7411/readyz').then((reply) => process.exit(reply.ok ? 0 : 1))"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *product
    command: [worker]
    healthcheck:
      test: [CMD-SHELL, find /tmp/healthy -newermt '30 seconds ago' | grep -q .]
      interval: 10s
      start_period: 30s

volumes:
  postgres:
