# Build from the repository's root: docker build -f infra/Dockerfile .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm ci && mkdir /packed && npm pack --ignore-scripts --pack-destination /packed

FROM node:22-bookworm-slim
RUN --mount=from=build,source=/packed,target=/packed npm install --global --ignore-scripts /packed/*.tgz
USER node
EXPOSE 7411
ENTRYPOINT ["agent-continuity"]
CMD ["serve", "--host", "0.0.0.0"]
