# PostgreSQL, a gateway and two workers. docs/guides/cluster.md says how to start them, and how to serve your own agents.
name: agui

x-server: &server
  build: .
  init: true
  restart: unless-stopped
  # Longer than shutdown_grace, so that runs are handed over before the kill.
  stop_grace_period: 35s
  depends_on:
    postgres:
      condition: service_healthy
  # Your models' keys.
  env_file:
    - path: .env
      required: false
  environment:
    AGUI_DATABASE: postgresql://agui@postgres/agui
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
    AGUI_API_KEY: ${AGUI_API_KEY:?Set AGUI_API_KEY to a long random string}
    BANK_LEDGER: /data/bank.db
  volumes:
    - ${AGUI_PROJECT:-./deploy}:/app:ro
    - data:/data

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: agui
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a long random string}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start has a server that listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, agui]
      interval: 2s
      retries: 30

  gateway:
    <<: *server
    command: [serve, "${AGUI_TARGET:-bank:server}", --no-worker, --host, 0.0.0.0, --port, "8000"]
    # A descriptor for each of `limits.streams`.
    ulimits:
      nofile: 65536
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *server
    command: [worker, "${AGUI_TARGET:-bank:server}", --health-host, 0.0.0.0, --health-port, "8000"]
    deploy:
      replicas: 2

volumes:
  postgres:
  data:
