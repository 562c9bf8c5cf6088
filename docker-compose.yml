# docker compose up --detach --scale worker=2
# docs/server.md says how to put it behind HTTPS.

x-contained: &contained
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-heldout: &heldout
  <<: *contained
  build:
    context: .
    args:
      LIBRARIES: ${HELDOUT_LIBRARIES:-}
  user: heldout
  init: true
  environment:
    DATABASE_URL: postgres://heldout@postgres:5432/heldout
    DATABASE_PASSWORD_FILE: /passwords/postgres
    REDIS_URL: redis://redis:6379/0
    REDIS_PASSWORD_FILE: /passwords/redis
    HELDOUT_DATA: /data
    HELDOUT_URL: ${HELDOUT_URL:-}
    HELDOUT_TIME_ZONE: ${HELDOUT_TIME_ZONE:-UTC}
    HELDOUT_PIPELINE_WORKERS: ${HELDOUT_PIPELINE_WORKERS:-2}
    HELDOUT_PIPELINE_MEMORY_MB: ${HELDOUT_PIPELINE_MEMORY_MB:-2000}
    HELDOUT_LEASE_SECONDS: ${HELDOUT_LEASE_SECONDS:-30}
    OIDC_ISSUER: ${OIDC_ISSUER:-}
    OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
    OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}
    OIDC_CLIENT_SECRET_FILE: ${OIDC_CLIENT_SECRET_FILE:-}
    OIDC_LABEL: ${OIDC_LABEL:-}
    OIDC_LOGIN_CLAIM: ${OIDC_LOGIN_CLAIM:-}
    OIDC_TRUST_EMAIL: ${OIDC_TRUST_EMAIL:-}
  volumes:
    - data:/data
    - passwords:/passwords:ro

services:
  passwords:
    <<: *heldout
    command: [passwords, /passwords]
    restart: "no"
    volumes:
      - passwords:/passwords

  postgres:
    <<: *contained
    image: postgres:15
    user: postgres
    environment:
      POSTGRES_USER: heldout
      POSTGRES_DB: heldout
      POSTGRES_PASSWORD_FILE: /passwords/postgres
    # Each process of the site and each worker keeps up to twelve.
    command: [postgres, -c, max_connections=300]
    volumes:
      - postgres:/var/lib/postgresql/data
      - passwords:/passwords:ro
    healthcheck:
      # Over TCP, since the server that runs during the first set-up has only a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432"]
      interval: 5s
      start_period: 60s
    depends_on:
      passwords: {condition: service_completed_successfully}

  redis:
    <<: *contained
    image: redis:7
    user: redis
    # It holds nothing that must last.
    command: [redis-server, /passwords/redis.conf, --port, "6379", --save, ""]
    volumes:
      - passwords:/passwords:ro
    healthcheck:
      test: [CMD-SHELL, 'REDISCLI_AUTH=$$(cat /passwords/redis) redis-cli -p 6379 ping | grep PONG']
      interval: 5s
    depends_on:
      passwords: {condition: service_completed_successfully}

  # It alone migrates, before it listens.
  site:
    <<: *heldout
    command: [serve, --host, 0.0.0.0, --port, "8000", --processes, "${HELDOUT_PROCESSES:-2}"]
    ports: ["${HELDOUT_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 120s
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}

  worker:
    <<: *heldout
    command: [worker]
    stop_grace_period: 15s
    healthcheck:
      test: [CMD, heldout, worker, --check]
      interval: 60s
      start_period: 60s
    depends_on:
      site: {condition: service_healthy}

volumes:
  data:
  passwords:
  postgres:
