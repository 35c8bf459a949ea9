# One image for `countersign worker` and `countersign console`. It has never been built or run.
FROM node:20-bookworm AS build
WORKDIR /source
COPY . .
RUN npm run build && npm pack --pack-destination /tmp

FROM node:20-bookworm-slim
# pg_dump must be as new as the server, and Debian 12 has version 15.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git openssh-client postgresql-client \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /tmp/countersign-*.tgz /tmp/
RUN npm install --global --ignore-scripts /tmp/countersign-*.tgz \
  && rm /tmp/countersign-*.tgz \
  && install --directory --owner node --mode 700 /data
USER node
ENV COUNTERSIGN_HOME=/data
ENTRYPOINT ["countersign"]
CMD ["worker"]
