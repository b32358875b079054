# fairdeal on PostgreSQL, behind nginx with TLS. docs/operators/deploying.md says what to put in .env and tls/.
name: fairdeal

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local} # which rotates

services:
  # It has no depends_on, so that it stops with the server and not before: turns run while the server does.
  proxy:
    <<: *service
    image: nginx:1.30
    ports: ["0.0.0.0:443:443"] # over IPv6, Docker would show every player as one address
    volumes:
      - ./nginx/nginx.conf:/etc/nginx/nginx.conf:ro
      - ./nginx/conf.d/fairdeal-callers.conf:/etc/nginx/conf.d/fairdeal-callers.conf:ro
      - ./compose-nodes.conf:/etc/nginx/conf.d/default.conf:ro # which also hides the image's welcome page
      - ./nginx/snippets:/etc/nginx/snippets:ro
      - ./nginx/sites-available/fairdeal:/etc/nginx/sites-enabled/fairdeal:ro
      - ./tls:/etc/ssl/fairdeal:ro
    read_only: true
    tmpfs: [/run, /var/cache/nginx]
    ulimits: {nofile: 20000, core: 0}
    healthcheck:
      test: [CMD, curl, --fail, --silent, --insecure, --noproxy, "*", "https://127.0.0.1/healthz"]
      interval: 5s
      timeout: 5s
      start_period: 60s
    stop_grace_period: 10s

  server:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    init: true
    environment:
      FAIRDEAL_NAME: ${FAIRDEAL_NAME:?set it in .env to the name for your key, such as tables.example}
      FAIRDEAL_DATABASE: postgresql://fairdeal@database/fairdeal
      PGPASSWORD: &password ${POSTGRES_PASSWORD:?set it in .env to a long random password}
      FAIRDEAL_PROXIES: 1
    env_file: [{path: server.env, required: false}] # any other FAIRDEAL_ options
    volumes: ["secrets:/data"]
    networks: [default, store]
    depends_on:
      database: {condition: service_healthy}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    ulimits: {nofile: 20000, core: 0}
    stop_grace_period: 25s # requests get 15

  database:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: fairdeal
      POSTGRES_PASSWORD: *password
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --data-checksums
    volumes: ["store:/var/lib/postgresql/data"]
    networks: [store]
    shm_size: 256m
    healthcheck:
      # Over TCP, since the image first sets the database up behind a Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=fairdeal]
      interval: 5s
      timeout: 5s
      start_period: 60s
    stop_grace_period: 60s

networks:
  store: {internal: true}

volumes:
  secrets:
  store:
