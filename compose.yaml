# Needs a .env file beside it: see "Containers" in docs/deploying.md.
x-lucid: &lucid
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    LUCID_DATABASE_URL: postgresql://lucid:${POSTGRES_PASSWORD:?set it in .env}@database/lucid
    LUCID_REDIS_URL: redis://broker:6379/0
    # The host's proxy arrives from Docker's gateway, and the port is published on the host's loopback only.
    FORWARDED_ALLOW_IPS: "*"
  volumes:
    - cache:/var/cache/lucid
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started

services:
  web:
    <<: *lucid
    command: [web, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:3080:3080

  worker:
    <<: *lucid
    command: [worker]

  beat:
    <<: *lucid
    command: [beat]

  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    # A failed statement and an error's detail can quote what someone wrote.
    command: [postgres, -c, jit=off, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_USER: lucid
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, lucid]
      interval: 3s
      retries: 20

  broker:
    image: valkey/valkey:8
    restart: unless-stopped
    command: [valkey-server, --save, ""]

volumes:
  cache:
  database:
