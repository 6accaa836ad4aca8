# From the repository's root: docker build -f deploy/Dockerfile -t gyrus .
FROM --platform=$BUILDPLATFORM golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH make build VERSION=$VERSION && mkdir /data /empty

# The image has no Postgres: set GYRUS_DATABASE_URL.
FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/bin/gyrus /usr/local/bin/gyrus
COPY --from=build --chown=65532:65532 /data /data
COPY --from=build --chown=65532:65532 /empty /tmp
ENV PATH=/usr/local/bin GYRUS_DATA=/data GYRUS_MODEL_CACHE=/data/models GYRUS_LISTEN=0.0.0.0:7437 GYRUS_LOG_FORMAT=json
# Clients run outside the container, so `gyrus connect` must print none of its paths.
ENV GYRUS_CLIENT_PROGRAM=gyrus
USER 65532:65532
VOLUME /data
EXPOSE 7437
HEALTHCHECK --interval=15s --start-period=10m CMD ["gyrus", "ready"]
ENTRYPOINT ["gyrus"]
CMD ["serve"]
