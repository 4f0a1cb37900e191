FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts
COPY . .
# While they are listed, npm keeps the development tools that a dependency names as optional peers.
RUN npm run build && npm pkg delete devDependencies && npm prune --omit=dev --ignore-scripts

FROM node:24-bookworm-slim
# tini reaps the processes that Chromium leaves behind.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates chromium fonts-liberation tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /app/dist/cli/bin.js /usr/local/bin/postern
COPY --from=build /app/package.json /app/LICENSE /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/models /app/models
COPY --from=build /app/dist /app/dist

ENV NODE_ENV=production POSTERN_HOST=0.0.0.0 POSTERN_PORT=7878 POSTERN_DATA_DIR=/data
USER node
WORKDIR /data
VOLUME /data
EXPOSE 7878
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.POSTERN_PORT}/health`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["tini", "--", "postern"]
CMD ["serve"]
