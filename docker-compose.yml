# convlab for a team. docs/operations.md says how to write the .env file that it needs.

x-convlab: &convlab
  build: .
  init: true
  restart: unless-stopped
  environment:
    CONVLAB_SECRET_KEY: ${CONVLAB_SECRET_KEY:?put 50 or more random characters in .env, see docs/operations.md}
    CONVLAB_URL: ${CONVLAB_URL:?put the address that people open in .env, such as http://localhost:8000}
    CONVLAB_TIME_ZONE: ${CONVLAB_TIME_ZONE:-}
    CONVLAB_SMTP_URL: ${CONVLAB_SMTP_URL:-}
    CONVLAB_MAIL_FROM: ${CONVLAB_MAIL_FROM:-}
    CONVLAB_WORKER_SLOTS: ${CONVLAB_WORKER_SLOTS:-}
    CONVLAB_LEASE_SECONDS: ${CONVLAB_LEASE_SECONDS:-}
    CONVLAB_LOG_FORMAT: ${CONVLAB_LOG_FORMAT:-}
    CONVLAB_LOG_LEVEL: ${CONVLAB_LOG_LEVEL:-info}
    CONVLAB_OIDC_ISSUER: ${CONVLAB_OIDC_ISSUER:-}
    CONVLAB_OIDC_CLIENT_ID: ${CONVLAB_OIDC_CLIENT_ID:-}
    CONVLAB_OIDC_CLIENT_SECRET: ${CONVLAB_OIDC_CLIENT_SECRET:-}
    CONVLAB_OIDC_ROLES: ${CONVLAB_OIDC_ROLES:-}
    CONVLAB_OIDC_GROUPS_CLAIM: ${CONVLAB_OIDC_GROUPS_CLAIM:-}
    CONVLAB_OIDC_SCOPES: ${CONVLAB_OIDC_SCOPES:-}
    CONVLAB_PASSWORDS: ${CONVLAB_PASSWORDS:-}
    DATABASE_URL: postgres://convlab@postgres:5432/convlab
    # Outside the URL, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a random password in .env, see docs/operations.md}
    REDIS_URL: redis://redis:6379/0
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  # Whichever of web and worker starts first migrates the database; the others wait for it.
  web:
    <<: *convlab
    command: [convlab, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${CONVLAB_LISTEN:-127.0.0.1}:${CONVLAB_PORT:-8000}:8000"]
    volumes: ["home:/data"]
    healthcheck:
      # Not urllib, which would ask a proxy if the container has one.
      test:
        - CMD
        - python
        - -c
        - |
          import http.client, sys
          web = http.client.HTTPConnection("127.0.0.1:8000")
          web.request("GET", "/healthz")
          sys.exit(web.getresponse().status != 200)
      interval: 15s
      timeout: 15s
      start_period: 2m

  worker:
    <<: *convlab
    command: [convlab, worker]
    deploy: {replicas: "${CONVLAB_WORKERS:-2}"}
    stop_grace_period: 2m # It finishes the conversations in hand.
    healthcheck:
      test: [CMD-SHELL, convlab worker --check || exit 1]
      interval: 30s
      timeout: 20s
      start_period: 2m

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: convlab
      POSTGRES_DB: convlab
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP: while the image sets a new database up, a passing server answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, convlab]
      interval: 5s
      start_period: 1m

  # It only announces work that the database holds, so it keeps nothing.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --bind, 0.0.0.0, --port, "6379", --save, ""]
    healthcheck:
      test: [CMD, redis-cli, -h, 127.0.0.1, -p, "6379", ping]
      interval: 5s

volumes:
  database:
  home:
